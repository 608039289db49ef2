package dev.latchkey.bench.report;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads and writes the raw results of a run as JSON. */
public final class ResultFiles {
  // Without complex map key serialization, Gson ignores @SerializedName on the Metric keys.
  private static final Gson GSON =
      new GsonBuilder().setPrettyPrinting().enableComplexMapKeySerialization().create();

  private ResultFiles() {}

  public static void writeResults(Path file, List<RowResult> results) throws IOException {
    Files.createDirectories(file.toAbsolutePath().getParent());
    Files.writeString(file, GSON.toJson(results));
  }

  /**
   * Merges several runs. A row in a later file replaces the entire row of an earlier file, so that
   * no ratio combines two runs.
   *
   * @throws IllegalArgumentException if a file is unreadable, empty or malformed
   */
  public static List<RowResult> readResults(List<Path> files) {
    Map<String, RowResult> resultsByRowName = new LinkedHashMap<>();
    for (Path file : files) {
      try {
        RowResult[] results = GSON.fromJson(Files.readString(file), RowResult[].class);
        if (results == null) {
          throw new JsonParseException("The file is empty.");
        }
        for (RowResult result : results) {
          resultsByRowName.put(result.rowName(), result);
        }
      } catch (IOException | JsonParseException e) {
        throw new IllegalArgumentException("Cannot read results from " + file + ": " + e, e);
      }
    }
    return List.copyOf(resultsByRowName.values());
  }
}
