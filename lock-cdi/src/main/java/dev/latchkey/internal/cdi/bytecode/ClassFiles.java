package dev.latchkey.internal.cdi.bytecode;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** Parses class files with the relocated copy of ASM in this jar. */
public final class ClassFiles {
  private static final int MAJOR_VERSION_OFFSET = 6;

  private ClassFiles() {}

  public static boolean hasClassFile(Class<?> context, String internalName) {
    return context.getResource("/" + internalName + ".class") != null;
  }

  /**
   * Parses the class {@code internalName} from the class loader of {@code context}.
   *
   * @throws IllegalArgumentException if the class file is missing or cannot be parsed
   */
  public static ClassNode parseClass(Class<?> context, String internalName) {
    try (InputStream input = context.getResourceAsStream("/" + internalName + ".class")) {
      if (input == null) {
        throw new FileNotFoundException("its class loader has no such resource");
      }
      byte[] bytes = input.readAllBytes();
      // ASM rejects any version newer than itself. It still throws on an unknown constant pool tag
      // or opcode, so a real format change is reported.
      ByteBuffer.wrap(bytes).putShort(MAJOR_VERSION_OFFSET, (short) Opcodes.V21);
      ClassNode node = new ClassNode();
      new ClassReader(bytes).accept(node, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
      return node;
    } catch (IOException | RuntimeException e) {
      throw new IllegalArgumentException(
          "Cannot read "
              + internalName
              + ".class to validate its use with @Locked ("
              + e
              + "). Package the class file with the application, or compile it for an older Java"
              + " release.",
          e);
    }
  }
}
