package dev.latchkey.bench.load;

/** Which keys each caller locks. */
public enum KeyPattern {
  /** One key that no other caller uses. Row names and titles call these "uncontended keys". */
  PRIVATE,
  /** One private key of 1,000 bytes. */
  PRIVATE_LONG,
  /** Ten private keys in one request. */
  PRIVATE_TEN,
  /** One key that all callers share. */
  HOT,
  /** A private key and the hot key in one request. */
  PRIVATE_AND_HOT,
  /** One of 1,000 shared keys, drawn from a Zipf distribution with exponent 1. */
  ZIPF
}
