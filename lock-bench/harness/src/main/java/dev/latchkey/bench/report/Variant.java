package dev.latchkey.bench.report;

/**
 * One of the alternatives that a row compares: a library, or one way of using it. The constants'
 * names are stored in result files.
 */
public enum Variant {
  LATCHKEY("latchkey", "Latchkey"),
  LATCHKEY_ASYNC("latchkey", "Latchkey, async"),
  ANNOTATION("latchkey", "@Locked"),
  PROGRAMMATIC("latchkey", "LockManager.run"),
  REENTRY("latchkey", "@Locked, re-entry"),
  FIRST_PAGE("latchkey", "First page of 100"),
  ALL_PAGES("latchkey", "All, in pages of 1,000"),
  REDISSON("redisson", "Redisson"),
  REDISSON_ASYNC("redisson", "Redisson, async"),
  SPRING("spring", "Spring, pub/sub"),
  SPRING_SPIN("spring-spin", "Spring, spinning"),
  JEDIS("jedis", "Jedis SET NX"),
  UNLOCKED("none", "No lock");

  private final String libraryName;
  private final String label;

  Variant(String libraryName, String label) {
    this.libraryName = libraryName;
    this.label = label;
  }

  /** Returns the value of {@code --libraries} that selects this variant. */
  public String getLibraryName() {
    return libraryName;
  }

  String getLabel() {
    return label;
  }

  boolean isLatchkey() {
    return libraryName.equals(LATCHKEY.libraryName);
  }

  /** Returns whether this variant uses a lock library other than Latchkey. */
  public boolean isPeer() {
    return !isLatchkey() && this != UNLOCKED;
  }
}
