package dev.latchkey.internal.cdi.validation;

import dev.latchkey.internal.cdi.bytecode.ArgumentPath;
import dev.latchkey.internal.cdi.bytecode.MethodBody;
import dev.latchkey.internal.cdi.bytecode.Operand;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;

/**
 * A call of a locked method that bypasses the interceptor.
 *
 * @param entryPoint the method or constructor from which the call is reached
 * @param caller the source-level method that contains the call
 * @param arguments the leading arguments, expressed in the arguments of {@code entryPoint}
 * @param virtual false for a call on {@code super}
 * @param deferred whether the call may happen after {@code entryPoint} has returned
 * @param tailCall whether {@code entryPoint} returns the result of the call unchanged
 * @param modifiedPaths everything that {@code entryPoint} and its callees write to its arguments
 */
record SelfCall(
    MethodBody entryPoint,
    MethodBody caller,
    Method callee,
    List<Operand> arguments,
    boolean virtual,
    boolean deferred,
    boolean tailCall,
    Set<ArgumentPath> modifiedPaths) {}
