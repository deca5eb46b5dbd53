import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Runs all pipelines as one local job over the rows on stdin, and prints their outputs. */
public final class Pipelines {
    public static void main(String[] args) throws Exception {
        String text = new String(System.in.readAllBytes(), StandardCharsets.UTF_8);
        List<Feed.Row> input = text.lines().map(Feed.Row::parse).toList();

        Configuration config = new Configuration();
        config.setString("execution.runtime-mode", "streaming");
        config.setString("pipeline.auto-watermark-interval", "0");
        for (String option : List.of("rest.address", "rest.bind-address", "jobmanager.bind-host",
                "taskmanager.bind-host", "taskmanager.host")) {
            config.setString(option, "127.0.0.1");
        }
        var env = StreamExecutionEnvironment.createLocalEnvironment(1, config);
        Feed feed = new Feed(env, input);

        Functions.transforms(feed);
        Functions.routing(feed);
        Windows.lateness(feed);
        Windows.visits(feed);
        Windows.allWindow(feed);
        Windows.cascade(feed);
        Windows.lateCascade(feed);
        Timers.timeouts(feed);
        Timers.batches(feed);
        Timers.decay(feed);
        TwoInputs.union(feed);
        TwoInputs.connect(feed);
        TwoInputs.keyedConnect(feed);
        Watermarks.restamp(feed);
        Watermarks.generator(feed);
        Watermarks.partitions(feed);
        Watermarks.idleness(feed);

        env.execute();
        PrintStream out = new PrintStream(System.out, false, StandardCharsets.UTF_8);
        out.print(Recorder.text());
        out.flush();
    }
}
