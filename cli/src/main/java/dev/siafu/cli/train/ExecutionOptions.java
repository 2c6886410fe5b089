package dev.siafu.cli.train;

import dev.siafu.core.job.Settings;
import dev.siafu.core.tensor.DenseEngine;
import picocli.CommandLine.Option;

/** The flags that say where and how the work is done. In a synchronous run none of them changes the answer. */
final class ExecutionOptions {
    private final Settings settings;

    ExecutionOptions(Settings settings) {
        this.settings = settings;
    }

    @Option(
            names = "--dense",
            paramLabel = "ENGINE",
            description = "For matrix products: openblas, nd4j or java (default: the best for this machine and graph).")
    void dense(DenseEngine value) {
        settings.dense = value;
    }

    @Option(
            names = "--plan",
            paramLabel = "STYLE",
            description = "lean (the default), or textbook to turn the planner's savings off.")
    void plan(Settings.PlanStyle value) {
        settings.plan = value;
    }

    @Option(names = "--no-pipeline", description = "Finish each step on all intervals before the next begins.")
    void noPipeline(boolean value) {
        settings.pipeline = !value;
    }

    @Option(
            names = "--servers",
            paramLabel = "N",
            description = "Graph servers. With this or --weight-servers, every server is a process.")
    void servers(int value) {
        settings.servers = value;
    }

    @Option(
            names = "--weight-servers",
            paramLabel = "N",
            description = "Weight servers, each with a slice of the model.")
    void weightServers(int value) {
        settings.weightServers = value;
    }

    @Option(names = "--intervals", paramLabel = "N", description = "Per graph server (default: by its size).")
    void intervals(int value) {
        settings.intervals = value;
    }

    @Option(names = "--threads", paramLabel = "N", description = "Per graph server (default: its share of the cores).")
    void threads(int value) {
        settings.threads = value;
    }

    @Option(
            names = "--max-memory",
            paramLabel = "SIZE",
            converter = MemoryConverter.class,
            description =
                    "Refuse a run that needs more on a machine, such as 16G (default: all that it has), or unlimited.")
    void maxMemory(long value) {
        settings.maxMemory = value;
    }

    @Option(
            names = "--staleness",
            paramLabel = "S",
            description = "Train asynchronously, with weights at most S updates behind.")
    void staleness(int value) {
        settings.staleness = value;
    }

    @Option(
            names = "--switch-threshold",
            paramLabel = "X",
            description = "Go synchronous within X of --target-accuracy (default 0.02; 0 never does).")
    void switchThreshold(double value) {
        settings.switchThreshold = value;
    }
}
