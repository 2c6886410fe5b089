package dev.siafu.graph.lambda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.siafu.core.dataset.GraphFacts;
import dev.siafu.core.job.Job;
import dev.siafu.core.job.Settings;
import dev.siafu.core.model.Model;
import dev.siafu.core.plan.Pass;
import dev.siafu.core.plan.Plan;
import dev.siafu.core.plan.Step;
import dev.siafu.core.plan.TensorStep;
import dev.siafu.graph.schedule.IntervalTask;
import dev.siafu.wire.LambdaUsage;
import dev.siafu.wire.Round;
import dev.siafu.wire.function.FunctionFacts;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Epochs with given times, on a server of two threads that costs what two vCPUs do. */
class OffloadChooserTest {
    private static final int INTERVALS = 100;
    private static final FunctionFacts FUNCTION = new FunctionFacts("f", "r", 1769, "x86_64");

    private Plan plan;
    private OffloadChooser chooser;
    private int epoch;
    private long now;
    private double gbSeconds;

    @Test
    void aWideFirstStageGoesToFunctionsAndStaysIfItGains() {
        start(1536, 512, 100);
        epochOnCores(7);

        OffloadPlan chosen = nextEpoch();
        assertThat(chosen.stages()).containsExactly(0);
        assertThat(chosen.functions()).isBetween(15, 80);
        assertThat(chooser.planFor(Round.epoch(1))).isEqualTo(OffloadPlan.NOTHING);

        epochOnFunctions(9, 400);
        for (int i = 0; i < 2 * OffloadChooser.TRIAL_EPOCHS; i++) {
            assertThat(nextEpoch()).isEqualTo(chosen);
            epochOnFunctions(1, 35);
        }
        assertThat(chooser.choice()).contains("tensor stage 1 on", "from epoch 2, which gave 1.00 s per epoch");
    }

    @Test
    void functionsThatTurnOutNoQuickerAreGivenUp() {
        start(1536, 512, 100);
        epochOnCores(7);
        for (int i = 0; i < OffloadChooser.TRIAL_EPOCHS; i++) {
            assertThat(nextEpoch().stages()).isNotEmpty();
            epochOnFunctions(8, 35);
        }

        assertThat(nextEpoch()).isEqualTo(OffloadPlan.NOTHING);
        assertThat(chooser.choice()).contains("back on the server's cores from epoch 6");
    }

    @Test
    void besideAFewFunctionsTheCoresTakeAShare() {
        start(1536, 512, 6);
        epochOnCores(7);

        assertThat(nextEpoch().coreShare()).isBetween(0.1, 0.25);
    }

    @Test
    void aStageThatIsMultipliedSoonerThanSentNeverLeaves() {
        start(128, 64, 100);
        for (int i = 0; i < 30; i++) {
            epochOnCores(0.15);
            assertThat(chooser.planFor(Round.epoch(epoch))).isEqualTo(OffloadPlan.NOTHING);
        }

        assertThat(chooser.choice()).contains("functions would at best give");
    }

    @Test
    void aFirstEpochThatWaitsForTheJitDecidesNothing() {
        start(128, 64, 100);
        epochOnCores(3);
        epochOnCores(0.15);
        assertThat(chooser.planFor(Round.epoch(epoch))).isEqualTo(OffloadPlan.NOTHING);

        assertThat(nextEpoch()).isEqualTo(OffloadPlan.NOTHING);
        assertThat(chooser.choice()).contains("functions would at best give", "against the cores' 0.");
    }

    private void start(int features, int hidden, int cap) {
        var graph = new GraphFacts(
                "",
                "",
                500_000,
                7_000_000,
                true,
                features,
                500_000L * features,
                Collections.nCopies(40, "c"),
                false,
                270_000,
                0,
                0,
                Collections.nCopies(40, 1));
        Job job = Job.of(
                graph,
                Settings.DEFAULTS
                        .with("backend", "lambda")
                        .with("hidden", List.of(hidden))
                        .with("lambdas", cap));
        plan = Model.compile(job);
        var load = new FunctionLoad(
                job, plan, graph.vertices(), INTERVALS, FleetSize.of(job, FUNCTION, false, 2), OffloadPlan.NOTHING);
        chooser = new OffloadChooser(
                load, FUNCTION, 2, (seconds, used) -> seconds * 0.085 / 3600 + used.gbSeconds() * 1.67e-5);
    }

    private OffloadPlan nextEpoch() {
        chooser.onRound(Round.epoch(++epoch), now, new LambdaUsage(0, 0, 0, 0, gbSeconds, 0, "x86_64", ""));
        return chooser.planFor(Round.epoch(epoch));
    }

    /** The first stage takes so long on one core, forward and again backward. Every other step takes 50 ms. */
    private void epochOnCores(double firstStageSeconds) {
        nextEpoch();
        List<Step> steps = plan.pass(Pass.Kind.TRAINING).steps();
        for (int step = 0; step < steps.size(); step++) {
            double seconds =
                    steps.get(step) instanceof TensorStep tensor && tensor.stage() == 0 ? firstStageSeconds : 0.05;
            for (int interval = 0; interval < INTERVALS; interval++) {
                chooser.onTimed(
                        new IntervalTask(Round.epoch(epoch), interval, step), (long) (1e9 * seconds / INTERVALS));
            }
            now += (long) (1e9 * seconds / 2);
        }
    }

    private void epochOnFunctions(double seconds, double billedGbSeconds) {
        now += (long) (1e9 * seconds);
        gbSeconds += billedGbSeconds;
    }
}
