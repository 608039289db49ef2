package dev.latchkey.it.payara;

/** A session bean that only {@code ejb-jar.xml} declares. */
public class DescriptorEjb {
  public void runInTransaction(Runnable work) {
    work.run();
  }
}
