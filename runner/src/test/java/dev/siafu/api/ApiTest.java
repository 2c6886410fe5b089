package dev.siafu.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.siafu.core.Json;
import dev.siafu.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ApiTest {
    private static final Options SHORT = Options.defaults().hidden(8, 4).epochs(5);

    @TempDir
    Path folder;

    @AutoClose
    private final Graph karate = Graph.open("karate");

    @Test
    void aSourceIsConvertedByTheOptionsThatOpenIt() throws IOException {
        Options options = SHORT.with("hidden", "8,4x2").with("undirected", true).with("split_index", 1);
        assertThatThrownBy(() -> new Trainer(karate, options, folder))
                .isInstanceOf(SiafuFailure.class)
                .hasMessageContaining("Graph.open");
        try (Graph graph =
                Graph.open(TestData.path("formats/numpy_types/sparse.npz").toString(), options)) {
            new Trainer(graph, options, folder).train();
        }
        JsonNode settings =
                Json.MAPPER.readTree(folder.resolve("summary.json").toFile()).get("settings");
        assertThat(List.of("hidden", "undirected", "split_index"))
                .map(name -> settings.get(name).toString())
                .containsExactly("[8,4,4]", "true", "1");
    }

    @Test
    void trainsAndPredictsWhatTheRunFolderSays() throws IOException {
        Path run = folder.resolve("run");
        var epochs = new ArrayList<Epoch>();
        var trainer = new Trainer(
                karate, SHORT.model("sage").learningRate(0.05).seed(3).with("lambdas", 7), run);
        TrainingResult result = trainer.train(epochs::add);

        JsonNode summary = Json.MAPPER.readTree(run.resolve("summary.json").toFile());
        assertThat(List.of("model", "hidden", "lr", "seed", "lambdas"))
                .map(name -> summary.get("settings").get(name).toString())
                .containsExactly("\"sage\"", "[8,4]", "0.05", "3", "7");
        assertThat(epochs).map(Epoch::number).containsExactly(1, 2, 3, 4, 5);
        assertThat(result.test().loss()).hasValue(summary.at("/test/loss").asDouble());
        assertThat(result.validation().accuracy())
                .isEqualTo(epochs.get(result.bestEpoch().orElseThrow() - 1).validationAccuracy());
        assertThat(run.resolve("report.html")).content(UTF_8).contains("<title>GraphSAGE on ");
        assertThatIllegalStateException().isThrownBy(trainer::train);

        Path scores = folder.resolve("scores.csv");
        assertThat(TrainedModel.open(run).predict(karate, scores, folder.resolve("hidden.csv")))
                .isEmpty();
        assertThat(idsAndClasses(scores))
                .hasSize(karate.vertices() + 1)
                .isEqualTo(idsAndClasses(run.resolve("predictions.csv")));
    }

    @Test
    void anInterruptedRunResumes() {
        var trainer = new Trainer(karate, SHORT.epochs(1_000_000), folder);
        TrainingResult first = trainer.train(_ -> trainer.interrupt());
        assertThat(first.interrupted()).isTrue();

        var epochs = new ArrayList<Epoch>();
        new Trainer(karate, SHORT.epochs(first.epochs() + 1).with("resume", true), folder).train(epochs::add);
        assertThat(epochs).map(Epoch::number).containsExactly(first.epochs() + 1);
    }

    @Test
    void aTrainerThatNeverTrainsGivesUpItsFolderWhenClosed() {
        var idle = new Trainer(karate, SHORT, folder);
        assertRefused(() -> new Trainer(karate, SHORT, folder), "another run is using");
        idle.close();
        assertThatIllegalStateException().isThrownBy(idle::train);
        try (var next = new Trainer(karate, SHORT, folder)) {
            assertThat(next.train().epochs()).isEqualTo(5);
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aRefusedTrainerOfLinksLeavesNoGraphMapped() throws IOException {
        // The folder is checked last, when the graph has been mapped.
        Files.writeString(folder.resolve("notes.txt"), "mine");
        ThrowingCallable refused = () -> new Trainer(karate, SHORT.with("task", "link"), folder);
        // The first may split the graph into the cache, and leave that work's mappings to the garbage collector.
        assertRefused(refused, folder.toString());
        long before = mappingsOfKarate();
        assertRefused(refused, folder.toString());
        assertThat(mappingsOfKarate()).isLessThanOrEqualTo(before);
    }

    private static long mappingsOfKarate() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains("/karate-"))
                .count();
    }

    @Test
    void problemsAreWordedWithTheNamesThatOptionsTake() {
        assertRefused(
                () -> new Trainer(karate, SHORT.with("staleness", 1).with("pipeline", false), folder),
                "staleness needs the pipeline. Leave out either it or pipeline=false.");
        assertRefused(() -> new Trainer(karate, SHORT.with("max_seconds", -1), folder), "max_seconds is -1.0");
    }

    @Test
    void badInputIsRefusedByName() {
        assertRefused(() -> Graph.open(folder.resolve("absent").toString()), "no such file");
        assertRefused(() -> SHORT.with("weight-decay", 1), "The nearest is \"weight_decay\"");
        assertRefused(() -> SHORT.model("gin"), "model cannot be \"gin\"");
        assertRefused(() -> SHORT.with("epochs", 2.5), "epochs cannot be");
        assertRefused(() -> SHORT.with("lambdas", 2.5), "lambdas cannot be");
        assertRefused(() -> SHORT.with("dropout", null), "dropout cannot be");
        assertRefused(() -> SHORT.with("hidden", Arrays.asList(8, null)), "hidden cannot be");
        assertRefused(() -> new Trainer(karate, SHORT.epochs(0), folder), "epochs is 0");
        assertRefused(() -> TrainedModel.open(folder), "not a run folder");
    }

    @Test
    void divergenceHasItsOwnKind() {
        assertThatExceptionOfType(SiafuFailure.class)
                .isThrownBy(new Trainer(karate, SHORT.learningRate(1e30), folder)::train)
                .matches(failure -> failure.kind() == SiafuFailure.Kind.DIVERGED);
    }

    private static void assertRefused(ThrowingCallable call, String words) {
        assertThatExceptionOfType(SiafuFailure.class)
                .isThrownBy(call)
                .withMessageContaining(words)
                .matches(failure -> failure.kind() == SiafuFailure.Kind.INPUT);
    }

    private static List<List<String>> idsAndClasses(Path csv) throws IOException {
        return Files.readAllLines(csv).stream()
                .map(line -> List.of(line.split(",", -1)).subList(0, 2))
                .toList();
    }
}
