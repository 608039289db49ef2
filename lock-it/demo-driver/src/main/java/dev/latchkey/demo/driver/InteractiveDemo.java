package dev.latchkey.demo.driver;

import java.io.PrintStream;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** Starts the nodes with the admin resource enabled, and prints example requests. */
final class InteractiveDemo {
  static final String ADMIN_PAGE_PATH = "/admin/locks/ui";

  private static final String ADMIN_TOKEN_VARIABLE = "LOCK_ADMIN_TOKEN";

  private InteractiveDemo() {}

  static List<ShopNode> startNodes(
      DemoEnvironment demoEnvironment,
      List<Integer> ports,
      Map<String, String> environmentVariables,
      PrintStream out) {
    String configuredToken = environmentVariables.getOrDefault(ADMIN_TOKEN_VARIABLE, "");
    String token = configuredToken.isBlank() ? generateToken() : configuredToken;
    List<ShopNode> nodes = demoEnvironment.startNodes(ports, Map.of(ADMIN_TOKEN_VARIABLE, token));
    ShopNode firstNode = nodes.getFirst();
    out.print(
        """

        Both nodes are up, and voucher VOUCHER_ID is on sale. Ctrl-C stops them. Try:

          curl FIRST_URL/vouchers

          # One user, on both nodes concurrently: one order and one 409 response.
          curl -X POST -H 'X-User-Id: user-1' FIRST_URL/vouchers/VOUCHER_ID/orders &
          curl -X POST -H 'X-User-Id: user-1' SECOND_URL/vouchers/VOUCHER_ID/orders; wait

          curl SECOND_URL/vouchers/VOUCHER_ID/orders

          # A checkout. Either node rejects a duplicate within 10 seconds.
          curl FIRST_URL/checkouts -H 'X-User-Id: user-1' -H 'Content-Type: application/json' \\
            -d '{"items":[{"productId":TEA_ID,"quantity":2},{"productId":MUG_ID,"quantity":1}]}'
          curl SECOND_URL/products

          curl FIRST_URL/vouchers -H 'Content-Type: application/json' \\
            -d '{"stock":5,"beginsAt":"2020-01-01T00:00:00Z","endsAt":"2099-01-01T00:00:00Z"}'

        """
            .replace("FIRST_URL", firstNode.getUrl())
            .replace("SECOND_URL", nodes.getLast().getUrl())
            .replace("VOUCHER_ID", "" + firstNode.createVoucher(100))
            .replace("TEA_ID", "" + firstNode.createProduct("Tea", 100))
            .replace("MUG_ID", "" + firstNode.createProduct("Mug", 100)));
    // A configured token may be a real secret, so only a generated token is printed.
    out.print(
        """
        OpenAPI:     %1$s/q/openapi
        Admin page:  %1$s%2$s
        Admin token: %3$s

        To generate load for the admin page, run in another terminal: scripts/demo --traffic
        """
            .formatted(
                firstNode.getUrl(),
                ADMIN_PAGE_PATH,
                configuredToken.isBlank() ? token : "the value of " + ADMIN_TOKEN_VARIABLE));
    return nodes;
  }

  private static String generateToken() {
    byte[] bytes = new byte[16];
    new SecureRandom().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
