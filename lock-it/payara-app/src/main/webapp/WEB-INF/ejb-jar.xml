<?xml version="1.0" encoding="UTF-8"?>
<ejb-jar xmlns="https://jakarta.ee/xml/ns/jakartaee" version="4.0">
  <enterprise-beans>
    <session>
      <ejb-name>DescriptorEjb</ejb-name>
      <local-bean/>
      <ejb-class>dev.latchkey.it.payara.DescriptorEjb</ejb-class>
      <session-type>Stateless</session-type>
      <transaction-type>Container</transaction-type>
    </session>
  </enterprise-beans>
</ejb-jar>
