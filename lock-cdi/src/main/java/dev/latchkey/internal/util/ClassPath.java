package dev.latchkey.internal.util;

/** Detects optional libraries. */
public final class ClassPath {
  private ClassPath() {}

  /** Returns whether Latchkey's class loader can load {@code className}. Does not initialize it. */
  public static boolean hasClass(String className) {
    try {
      Class.forName(className, false, ClassPath.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }
}
