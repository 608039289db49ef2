package dev.latchkey.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.latchkey.LockBusyException;
import dev.latchkey.LockHandle;
import dev.latchkey.LockRequest;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Annotation placement and key templates. */
@Dependent
@SuppressWarnings("NullAway.Init") // The container injects the fields.
public class InterceptorScenarios extends Scenarios {
  @Inject AnnotatedRunner runner;
  @Inject InterceptedBeans.ClassAnnotatedBean classAnnotatedBean;
  @Inject InterceptedBeans.InheritingBean inheritingBean;
  @Inject InterceptedBeans.StereotypedBean stereotypedBean;
  @Inject InterceptedBeans.KeyTemplateBean keyTemplateBean;
  @Inject ProducedBean producedBean;
  @Inject InterceptedBeans.OrderRepository orderRepository;

  public void thrownExceptionReleasesLock() {
    assertThatThrownBy(
            () ->
                runner.runLocked(
                    "thrown",
                    () -> {
                      throw new ArithmeticException();
                    }))
        .isInstanceOf(ArithmeticException.class);
    assertThat(isFree("thrown")).isTrue();
  }

  public void mostSpecificAnnotationTakesPrecedence() {
    Supplier<List<String>> lockedKeys =
        () -> filterLockedKeys("method", "class", "superclass", "stereotype");
    assertThat(classAnnotatedBean.callUnannotatedMethod(lockedKeys)).containsExactly("class");
    assertThat(classAnnotatedBean.callDefaultMethod(lockedKeys)).containsExactly("class");
    assertThat(classAnnotatedBean.callAnnotatedMethod(lockedKeys)).containsExactly("method");
    assertThat(inheritingBean.callInheritedMethod(lockedKeys)).containsExactly("superclass");
    assertThat(inheritingBean.callDeclaredMethod(lockedKeys)).containsExactly("superclass");
    assertThat(stereotypedBean.callUnannotatedMethod(lockedKeys)).containsExactly("stereotype");
    assertThat(lockedKeys.get()).isEmpty();
  }

  public void nestedCallReentersAndReleasesAllKeys() {
    runner.runLocked(
        "a",
        () -> {
          long token = context.current().token();
          runner.runWithShortLease(
              "a",
              () -> {
                assertThat(context.current().token()).isEqualTo(token);
                runner.runLocked("b", () -> sleepMillis(600));
              });
          assertThat(filterLockedKeys("a", "b")).containsExactly("a");
        });
    assertThat(filterLockedKeys("a", "b")).isEmpty();
  }

  public void methodDoesNotRunWhenKeyIsBusy() {
    try (LockHandle otherHandle = otherNode.acquire(LockRequest.of("item:b"))) {
      assertThatThrownBy(
              () ->
                  keyTemplateBean.lockListElements(
                      List.of("a", "b", "c"),
                      () -> {
                        throw new AssertionError("ran");
                      }))
          .isInstanceOf(LockBusyException.class);
      assertThat(filterLockedKeys("item:a", "item:c")).isEmpty();
    }
  }

  public void collectionLocksEachDistinctElement() {
    Supplier<List<String>> lockedKeys = () -> filterLockedKeys("item:a", "item:b");
    assertThat(keyTemplateBean.lockListElements(List.of("b", "a", "b"), lockedKeys))
        .containsExactly("item:a", "item:b");
    assertThat(keyTemplateBean.lockArrayElements(new String[] {"b"}, lockedKeys))
        .containsExactly("item:b");
    assertThat(keyTemplateBean.lockListElements(List.of(), lockedKeys)).isEmpty();
  }

  public void keyReadsArgumentPropertyThroughBridgeMethod() {
    Function<InterceptedBeans.Order, String> bridgeMethod = keyTemplateBean;
    assertThat(bridgeMethod.apply(new InterceptedBeans.Order("ann"))).isEqualTo("locked");
  }

  public void nullKeyErrorNamesMethodAndTemplate() {
    assertThatThrownBy(() -> keyTemplateBean.apply(new InterceptedBeans.Order(null)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("KeyTemplateBean.apply", "user:{order.user}", "is null");
  }

  public void contextDetectsUninterceptedSelfInvocation() {
    if (platform.interceptsSelfCalls()) {
      assertThat(keyTemplateBean.invokeOnThis()).isEqualTo("locked");
    } else {
      assertThatThrownBy(keyTemplateBean::invokeOnThis)
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("bypassed");
    }
  }

  public void interceptedProducerResultIsLocked() {
    assertThat(producedBean.runLocked(() -> filterLockedKeys("produced")))
        .containsExactly("produced");
  }

  public void keyReadsArgumentPropertyInGenericSuperclass() {
    assertThat(
            orderRepository.saveEntity(
                new InterceptedBeans.Order("bo"), () -> filterLockedKeys("saved:bo")))
        .containsExactly("saved:bo");
  }
}
