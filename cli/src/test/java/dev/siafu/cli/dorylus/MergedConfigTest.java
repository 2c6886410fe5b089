package dev.siafu.cli.dorylus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.siafu.cli.Main;
import dev.siafu.core.InputException;
import dev.siafu.core.dataset.Dataset;
import dev.siafu.core.dataset.GraphFacts;
import dev.siafu.core.job.Settings;
import dev.siafu.core.tensor.Activation;
import dev.siafu.wire.Node;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** From command lines and files to the settings of a run, or to a refusal. */
class MergedConfigTest {
    @TempDir
    Path home;

    @Test
    void theDefaultsAreDoryluss() {
        Settings settings = merge("", "").settings();
        assertThat(settings.placement().backend()).isEqualTo(Settings.BackendType.LAMBDA);
        assertThat(settings.architecture().activation()).isEqualTo(Activation.TANH);
        assertThat(settings.architecture().bias()).isFalse();
        assertThat(settings.learning().dropout()).isZero();
        assertThat(settings.stop().epochs()).isEqualTo(10);
        assertThat(settings.placement().intervals())
                .isEqualTo(settings.lambda().lambdas())
                .isEqualTo(5);
        assertThat(settings.placement().staleness()).isNull();
    }

    @Test
    void theSplitIsDoryluss() throws IOException {
        try (Dataset dataset = new DataFolder(DorylusFiles.ring(home.resolve("ring"), 100)).open(true)) {
            GraphFacts facts = dataset.facts();
            assertThat(List.of(facts.train(), facts.val(), facts.test())).containsExactly(66, 10, 24);
            assertThat(facts.edges()).isEqualTo(400);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--l=7 --e=1 --e=3 --p --s=2 --tr=9 --u --preprocess --g=GAT --lr=0.5 --t=0.9 --st=0.1 lambda-local",
                "--lambdas 7 --epochs 3 --pipeline --staleness 2 --timeout_ratio 9 --undirected --gnn GAT"
                        + " --learning_rate 0.5 --targetacc 0.9 --switch_threshold 0.1 --backend lambda-local"
            })
    void everyFlagCountsOnEitherSideOrBoth(String flags) {
        for (MergedConfig merged : List.of(merge(flags, ""), merge("", flags), merge(flags, flags))) {
            Settings settings = merged.settings();
            assertThat(Arrays.asList(
                            settings.placement().intervals(),
                            settings.stop().epochs(),
                            settings.placement().staleness()))
                    .containsExactly(7, 3, 2);
            assertThat(Arrays.asList(
                            settings.lambda().timeoutRatio(),
                            settings.learning().lr(),
                            settings.stop().targetAccuracy(),
                            settings.placement().switchThreshold()))
                    .containsExactly(9.0, 0.5, 0.9, 0.1);
            assertThat(settings.architecture().model()).isEqualTo(Settings.ModelType.GAT);
            assertThat(settings.placement().backend()).isEqualTo(Settings.BackendType.LAMBDA_LOCAL);
            assertThat(merged.undirected()).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--p", "--s=1", "--p --s=4294967295"})
    void halfOfAsynchronyIsSynchronousAndSaysSo(String flags) {
        assertThat(merge(flags, "").settings().placement().staleness()).isNull();
        assertThat(merge(flags, "").warnings()).singleElement().asString().contains("--p and --s");
    }

    @Test
    void everyConflictIsNamedWithBothValues() {
        assertThatThrownBy(() -> merge("--e=5 --lr=0.10 cpu", "--epochs 7 --lr 1e-1 lambda"))
                .hasMessageContaining("--epochs is 5 on the graph side, but 7 on the weight side")
                .hasMessageContaining("--backend is cpu on the graph side, but lambda on the weight side")
                .hasMessageNotContaining("learning_rate");
    }

    @Test
    void theGraphSidesFilesGiveLambdasAndTheirPort() throws IOException {
        Files.writeString(home.resolve("numlambdasforward"), "80\n");
        Files.writeString(home.resolve("gserverport"), "55431\r\n");
        assertThat(merge("", "").settings().placement().intervals()).isEqualTo(80);
        assertThat(merge("", "--l=3").settings().placement().intervals()).isEqualTo(3);
        assertThat(merge("", "").settings().lambda().callbackPort()).isEqualTo(55_431);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --epoch=5          | The nearest is "--epochs"
            -lambdas 5         | The nearest is "--lambdas"
            --learning-rate 1  | The nearest is "--learning_rate"
            cpus               | The nearest is "cpu"
            GPU                | Siafu has no GPU backend
            --l=0              | --l is 0, but must be 1 or more
            --t 95             | --t is 95.0, but must be from 0 to 1
            --p --s=101        | --s is 101, but must be from 0 to 100
            --lr=-1 --st=2     | --st is 2.0, but must be
            --g=sage           | 'sage'
            --e cpu            | 'cpu' is not an int
            cpu                | graph server 0 reads the data, and has no such folder
            """)
    void aBadCommandLineIsRefusedAtOnce(String flags, String message) {
        var err = new StringWriter();
        var words = new ArrayList<>(
                List.of("dorylus", "run-onnode", "graph", home.resolve("absent").toString()));
        words.addAll(List.of(flags.split(" ", -1)));
        assertThat(Main.run(new PrintWriter(err), new PrintWriter(err, true), words.toArray(String[]::new)))
                .isEqualTo(2);
        assertThat(err.toString()).contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            dshmachines | 127.0.0.1;me@127.0.0.1 | dshmachines:2: "me@127.0.0.1" is here twice
            dshmachines | 127.0.0.1;;-v          | dshmachines:3: "-v" is not a machine
            wserverip   | ;                      | wserverip: this file is empty
            myprip      | 127.0.0.2              | Run this on 127.0.0.1
            gserverport | 70000                  | gserverport:1: "70000" is not a port
            data.config | 602;# hidden;41        | data.config:2: "# hidden" is not a width
            data.config | 602                    | data.config: it has one width
            """)
    void aBadFileIsNamedWithItsLine(String name, String lines, String message) throws IOException {
        Files.writeString(home.resolve("dshmachines"), "me@127.0.0.1\nme@127.0.0.2\n");
        Files.writeString(home.resolve("wserverip"), "127.0.0.3\n");
        Files.writeString(home.resolve(name), lines.replace(';', '\n'));
        assertThatThrownBy(() -> side("")).isInstanceOf(InputException.class).hasMessageContaining(message);
    }

    private MergedConfig merge(String graph, String weight) {
        return MergedConfig.between(side(graph), side(weight));
    }

    private SideConfig side(String flags) {
        var command = new OnNodeCommand();
        new CommandLine(command).parseArgs(("GRAPH data " + flags).strip().split(" ", -1));
        var files = new HomeFiles(home);
        return SideConfig.read(
                command.arguments.checkedFlags(),
                HostGroups.atMaster(Node.Role.GRAPH, files),
                files,
                new DataFolder(home.resolve("data")));
    }
}
