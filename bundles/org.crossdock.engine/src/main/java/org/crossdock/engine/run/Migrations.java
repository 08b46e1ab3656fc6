package org.crossdock.engine.run;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.crossdock.engine.AddOn;
import org.crossdock.engine.Cutover;
import org.crossdock.engine.Engine;
import org.crossdock.engine.OpenChange;
import org.crossdock.engine.Preview;
import org.crossdock.engine.Rehearsal;
import org.crossdock.engine.Run;
import org.crossdock.engine.Verification;
import org.crossdock.engine.Verifier;
import org.crossdock.engine.Watcher;
import org.crossdock.engine.assess.Assessment;
import org.crossdock.engine.connect.Servers;
import org.crossdock.engine.cutover.Recovery;
import org.crossdock.engine.cutover.Switchover;
import org.crossdock.engine.files.FileVerifier;
import org.crossdock.engine.files.Replication;
import org.crossdock.engine.phase.Resetting;
import org.crossdock.engine.plan.Plan;
import org.crossdock.engine.plan.Planner;
import org.crossdock.engine.progress.Progress;
import org.crossdock.engine.progress.ShardWait;
import org.crossdock.engine.report.Report;
import org.crossdock.engine.state.PendingChange;
import org.crossdock.engine.state.Verified;
import org.crossdock.engine.station.Station;
import org.crossdock.engine.track.Halt;
import org.crossdock.engine.track.Tracker;
import org.crossdock.engine.verify.Verifying;
import org.crossdock.engine.work.Crew;
import org.crossdock.spi.Browser;
import org.crossdock.spi.Connector;
import org.crossdock.spi.Endpoint;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.target.Target;
import org.crossdock.task.Credentials;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.Task;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicyOption;

/** The engine, over whichever connectors are installed. */
@Component
public final class Migrations implements Engine {
    private final List<Connector> connectors;

    /** For a flat class path. */
    public Migrations() {
        this(ServiceLoader.load(Connector.class).stream()
                .map(ServiceLoader.Provider::get)
                .toList());
    }

    @Activate
    public Migrations(
            @Reference(cardinality = ReferenceCardinality.AT_LEAST_ONE, policyOption = ReferencePolicyOption.GREEDY)
                    List<Connector> connectors) {
        this.connectors = List.copyOf(connectors);
    }

    @Override
    public Run prepare(Task task, Credentials credentials, Run.Until until) {
        return new Migration(task, until, connecting(credentials), false, Optional.empty());
    }

    @Override
    public Run standby(Task task, Credentials credentials, Run.Until until) {
        return new Migration(task, until, connecting(credentials), true, Optional.empty());
    }

    /** Makes a run whose sources and chunks are done by a crew's workers. */
    public Run lead(Task task, Credentials credentials, Run.Until until, Crew crew, boolean standby) {
        return new Migration(task, until, connecting(credentials), standby, Optional.of(crew));
    }

    /** Makes one of those workers, without touching any server yet. */
    public Station station(Task task, Credentials credentials, Crew crew) {
        return new Station(task, connecting(credentials), crew);
    }

    /** A password that the user typed is not asked for again. */
    private Supplier<Servers> connecting(Credentials credentials) {
        Map<ServerSpec, Endpoint> known = new ConcurrentHashMap<>();
        return () -> new Servers(connectors, server -> known.computeIfAbsent(server, credentials::endpoint));
    }

    @Override
    public Progress status(Task task, Credentials credentials) {
        try (Servers servers = new Servers(connectors, credentials::endpoint)) {
            return Tracker.stored(task.name(), servers.state(task));
        }
    }

    @Override
    public Watcher watch(Task task, Credentials credentials) {
        return new Watching(task, connecting(credentials));
    }

    @Override
    public Preview preview(Task task, Credentials credentials) {
        try (Servers servers = new Servers(connectors, credentials::endpoint)) {
            if (task.movesFiles()) {
                return new Replication(task, servers, servers.targetWarehouse(task), new Halt()).preview();
            }
            Target target = servers.target(task);
            Plan plan = Planner.plan(
                    task,
                    target,
                    server -> servers.source(task, server),
                    target.state(task.name()).read());
            return new Assessment(task, plan, target).preview();
        }
    }

    @Override
    public Rehearsal rehearsal(Task task, Credentials credentials, Duration limit) {
        return new Rehearsing(task, limit, connecting(credentials));
    }

    @Override
    public void reset(Task task, Credentials credentials) {
        try (Servers servers = new Servers(connectors, credentials::endpoint)) {
            if (task.movesFiles()) {
                Replication.reset(task, servers);
            } else {
                Resetting.reset(task, servers, target -> Recovery.settle(task, servers, target));
            }
        }
    }

    @Override
    public boolean takesTables(Task task) {
        return connecting(Credentials.STANDARD)
                .get()
                .connectorFor(task.target().address())
                .takesTables();
    }

    @Override
    public void copyAgain(Task task, Credentials credentials, TableName table) {
        steer(task, credentials, steering -> steering.copyAgain(table));
    }

    @Override
    public void addTable(Task task, Credentials credentials, TableName table) {
        steer(task, credentials, steering -> steering.addTable(table));
    }

    @Override
    public void releaseShards(Task task, Credentials credentials, List<ShardWait.Awaited> shards) {
        steer(task, credentials, steering -> steering.release(shards));
    }

    @Override
    public List<OpenChange> openChanges(Task task, Credentials credentials) {
        try (Servers servers = new Servers(connectors, credentials::endpoint)) {
            return PendingChange.open(servers.state(task).read());
        }
    }

    @Override
    public void decide(Task task, Credentials credentials, OpenChange change, OpenChange.Decision decision) {
        steer(task, credentials, steering -> steering.decide(change, decision));
    }

    private void steer(Task task, Credentials credentials, Consumer<Steering> deed) {
        try (Servers servers = new Servers(connectors, credentials::endpoint)) {
            deed.accept(new Steering(task, servers));
        }
    }

    @Override
    public Verifier verifier(Task task, Credentials credentials, Verifier.Scope scope, Verifier.Remedy remedy) {
        Supplier<Servers> connecting = connecting(credentials);
        return task.movesFiles()
                ? new FileVerifier(task, scope, remedy, connecting.get())
                : new Verifying(task, scope, remedy, connecting);
    }

    @Override
    public Optional<Verification> lastVerification(Task task, Credentials credentials) {
        try (Servers servers = new Servers(connectors, credentials::endpoint)) {
            return Verified.read(servers.state(task).read()).map(Verified::result);
        }
    }

    @Override
    public Cutover cutover(Task task, Credentials credentials, Cutover.Options options) {
        Supplier<Servers> connecting = connecting(credentials);
        return new Switchover(
                task, options, connecting, new Verifying(task, Verifier.Scope.ALL, Verifier.Remedy.NONE, connecting));
    }

    @Override
    public String report(Task task, Credentials credentials) {
        try (Servers servers = new Servers(connectors, credentials::endpoint)) {
            return Report.of(task, servers);
        }
    }

    @Override
    public Browser browse(Endpoint endpoint) {
        Servers servers = new Servers(connectors, server -> endpoint);
        try {
            return new TunnelledBrowser(servers.open(endpoint, Connector::openBrowser), servers);
        } catch (RuntimeException failure) {
            servers.close();
            throw failure;
        }
    }

    @Override
    public List<String> schemes() {
        return Stream.concat(
                        connectors.stream().map(connector -> connector.schemes().get(0)),
                        Stream.of(AddOn.values()).filter(AddOn::isInstalled).flatMap(addOn -> addOn.schemes().stream()))
                .distinct()
                .sorted()
                .toList();
    }
}
