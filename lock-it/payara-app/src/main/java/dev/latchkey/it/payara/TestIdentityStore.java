package dev.latchkey.it.payara;

import jakarta.annotation.security.DeclareRoles;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.security.enterprise.authentication.mechanism.http.BasicAuthenticationMechanismDefinition;
import jakarta.security.enterprise.credential.UsernamePasswordCredential;
import jakarta.security.enterprise.identitystore.CredentialValidationResult;
import jakarta.security.enterprise.identitystore.IdentityStore;
import java.util.Set;

/** With {@code IT_USERS} in the environment, an operator and a customer can sign in. */
@BasicAuthenticationMechanismDefinition(realmName = "tests")
@DeclareRoles({"operators", "customers"})
@ApplicationScoped
public class TestIdentityStore implements IdentityStore {
  /** The container finds this by its parameter's type. */
  public CredentialValidationResult validate(UsernamePasswordCredential credential) {
    String user = credential.getCaller();
    boolean enabled = System.getenv("IT_USERS") != null;
    return enabled
            && Set.of("operator", "customer").contains(user)
            && credential.compareTo(user, user + "-password")
        ? new CredentialValidationResult(user, Set.of(user + "s"))
        : CredentialValidationResult.INVALID_RESULT;
  }
}
