package dev.siafu.graph.lambda;

import dev.siafu.core.job.Job;
import dev.siafu.core.plan.Pass;
import dev.siafu.core.plan.Step;
import dev.siafu.core.plan.TensorStep;
import dev.siafu.graph.schedule.IntervalTask;
import dev.siafu.wire.LambdaUsage;
import dev.siafu.wire.Round;
import dev.siafu.wire.function.FunctionFacts;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rules of {@code --offload auto}. The first epochs run on the server's cores, and are timed. Then the model picks the
 * stages and the number of functions, if any gain. If a few epochs with them do not bear that out, all goes back to the cores.
 */
final class OffloadChooser {
    /** Until the cores have worked this long, times mostly tell of the JIT. */
    private static final long JIT_NANOS = 5_000_000_000L;
    /** With the one in which the functions start. */
    static final int TRIAL_EPOCHS = 4;
    /** A server's link is taken to be this, in Gbit/s, unless it is paced. */
    private static final double NETWORK_GBIT = 10;

    private enum Phase {
        MEASURING,
        TRYING,
        SETTLED
    }

    private final FunctionLoad load;
    private final FunctionFacts function;
    private final int threads;
    private final OffloadModel.Tariff tariff;
    /** By the first epoch to which each applies, since an earlier one may still be running. */
    private final NavigableMap<Integer, OffloadPlan> plans =
            new TreeMap<>(Map.of(Integer.MIN_VALUE, OffloadPlan.NOTHING));
    /** The times of each step's latest tasks, one for each interval. */
    private final Map<Batch.PlanStep, Deque<Long>> times = new HashMap<>();

    private Phase phase = Phase.MEASURING;
    private String choice = "all stages on the server's cores, since the run was too short for functions to gain";
    private OffloadModel.@Nullable Estimate onCores;
    private int epoch = Integer.MIN_VALUE;
    private long epochBegan;
    private LambdaUsage usedBefore = LambdaUsage.NONE;
    private long busyInEpoch;
    private long busyInAll;

    OffloadChooser(FunctionLoad load, FunctionFacts function, int threads, OffloadModel.Tariff tariff) {
        this.load = load;
        this.function = function;
        this.threads = threads;
        this.tariff = tariff;
    }

    /** An epoch's evaluation is placed as the epoch was. */
    OffloadPlan planFor(Round round) {
        return plans.floorEntry(round.number()).getValue();
    }

    /** What it has chosen, and why. */
    String choice() {
        return choice;
    }

    void onTimed(IntervalTask task, long nanos) {
        if (phase == Phase.MEASURING && task.round().pass().repeats()) {
            Deque<Long> latest = times.computeIfAbsent(
                    new Batch.PlanStep(task.round().pass(), task.step()), _ -> new ArrayDeque<>());
            latest.addLast(nanos);
            if (latest.size() > load.intervals()) {
                latest.removeFirst();
            }
            busyInEpoch += nanos;
            busyInAll += nanos;
        }
    }

    /** Before any task of a round is placed. It may be told more than once. */
    void onRound(Round round, long now, LambdaUsage used) {
        if (!round.training() || round.number() <= epoch) {
            return;
        }
        double seconds = (now - epochBegan) / 1e9;
        // The choice goes by this epoch's medians, so at least half of its work must have come after the JIT's.
        if (phase == Phase.MEASURING && epoch > 0 && busyInAll - busyInEpoch / 2 >= JIT_NANOS) {
            choose(round.number(), seconds);
        } else if (phase == Phase.TRYING) {
            judge(round.number(), seconds, tariff.usd(seconds, used) - tariff.usd(0, usedBefore));
        }
        epoch = round.number();
        epochBegan = now;
        usedBefore = used;
        busyInEpoch = 0;
    }

    private void choose(int next, double lastEpochSeconds) {
        Job job = load.job();
        double waiting = Math.max(0, lastEpochSeconds - busyInEpoch / 1e9 / threads);
        double graphWork =
                graphSeconds(Pass.Kind.TRAINING) + job.evaluationsPerEpoch() * graphSeconds(Pass.Kind.EVALUATION);
        var tensorWork = new IdentityHashMap<Step, Double>();
        times.keySet()
                .forEach(key ->
                        tensorWork.put(load.plan().pass(key.pass()).steps().get(key.step()), seconds(key)));
        var model = new OffloadModel(
                load,
                function,
                (_, step) -> tensorWork.getOrDefault(step, 0.0),
                waiting + graphWork / threads,
                threads,
                job.settings().placement().linkGbit(NETWORK_GBIT),
                tariff);
        int left = Math.max(1, job.settings().stop().epochs() - next + 1);
        OffloadModel.Comparison compared = model.compare(left);
        onCores = compared.cores();
        String figures = against(compared.functions(), compared.cores());
        if (compared.functionsWin()) {
            OffloadPlan best = compared.functions().offload();
            phase = Phase.TRYING;
            plans.put(next, best);
            choice = "%s from epoch %d, for an estimated %s".formatted(best, next, figures);
        } else {
            phase = Phase.SETTLED;
            choice = "all stages on the server's cores, since functions would at best give an estimated " + figures;
        }
    }

    private void judge(int next, double seconds, double usd) {
        Map.Entry<Integer, OffloadPlan> tried = plans.lastEntry();
        OffloadModel.Estimate cores = Objects.requireNonNull(onCores);
        var measured = new OffloadModel.Estimate(tried.getValue(), seconds, 0, 0, usd);
        if (measured.beats(cores)) {
            phase = Phase.SETTLED;
            choice = "%s from epoch %d, which gave %s"
                    .formatted(tried.getValue(), tried.getKey(), against(measured, cores));
        } else if (next - tried.getKey() >= TRIAL_EPOCHS) {
            phase = Phase.SETTLED;
            plans.put(next, OffloadPlan.NOTHING);
            choice = "all stages back on the server's cores from epoch %d, since %s gave only %s"
                    .formatted(next, tried.getValue(), against(measured, cores));
        }
    }

    private static String against(OffloadModel.Estimate functions, OffloadModel.Estimate cores) {
        return String.format(
                Locale.ROOT,
                "%.2f s per epoch against the cores' %.2f s, and %.2f times their value",
                functions.seconds(),
                cores.seconds(),
                functions.valueAgainst(cores));
    }

    private double graphSeconds(Pass.Kind pass) {
        List<Step> steps = load.plan().pass(pass).steps();
        return IntStream.range(0, steps.size())
                .filter(step -> !(steps.get(step) instanceof TensorStep))
                .mapToDouble(step -> seconds(new Batch.PlanStep(pass, step)))
                .sum();
    }

    /** On one core, for all intervals. The median leaves out the tasks that waited for the JIT. */
    private double seconds(Batch.PlanStep step) {
        List<Long> sorted =
                times.getOrDefault(step, new ArrayDeque<>()).stream().sorted().toList();
        return sorted.isEmpty() ? 0 : sorted.get(sorted.size() / 2) / 1e9 * load.intervals();
    }
}
