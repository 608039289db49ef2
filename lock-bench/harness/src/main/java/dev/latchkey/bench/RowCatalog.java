package dev.latchkey.bench;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Resolves the row and group names of the command line. */
final class RowCatalog {
  static final String DEFAULT_GROUP = "table";
  static final String ALL_GROUPS = "all";

  private record Group(String name, List<BenchmarkRow> rows) {}

  private static final List<Group> GROUPS =
      List.of(
          new Group(
              DEFAULT_GROUP,
              Stream.of(ExclusiveLockRows.ROWS, FeatureRows.ROWS, OverheadRows.ROWS)
                  .flatMap(List::stream)
                  .toList()),
          new Group("wide", ExtendedRows.ROWS),
          new Group("stall", StallRows.ROWS));

  private RowCatalog() {}

  /**
   * Returns the rows of the group {@code name}, or the single row of that name.
   *
   * @throws IllegalArgumentException if {@code name} is neither a group nor a row
   */
  static List<BenchmarkRow> findRows(String name) {
    List<BenchmarkRow> rows =
        GROUPS.stream().flatMap(group -> findRowsInGroup(group, name)).toList();
    if (rows.isEmpty()) {
      throw new IllegalArgumentException(
          "Unknown row \"" + name + "\". The groups and their rows are:\n" + formatRowNames());
    }
    return rows;
  }

  /** Returns one line per group, with the names of its rows. */
  static String formatRowNames() {
    return GROUPS.stream().map(RowCatalog::formatGroup).collect(Collectors.joining("\n"));
  }

  private static Stream<BenchmarkRow> findRowsInGroup(Group group, String name) {
    boolean selectsGroup = name.equals(ALL_GROUPS) || name.equals(group.name());
    return group.rows().stream().filter(row -> selectsGroup || name.equals(row.name()));
  }

  private static String formatGroup(Group group) {
    return group.rows().stream()
        .map(BenchmarkRow::name)
        .collect(Collectors.joining(" ", group.name() + ": ", ""));
  }
}
