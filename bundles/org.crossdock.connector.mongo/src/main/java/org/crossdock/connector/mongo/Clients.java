package org.crossdock.connector.mongo;

import static java.util.stream.Collectors.joining;

import com.mongodb.MongoClientSettings;
import com.mongodb.MongoException;
import com.mongodb.ServerAddress;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.connection.ClusterConnectionMode;
import com.mongodb.connection.ClusterDescription;
import com.mongodb.connection.ClusterSettings;
import com.mongodb.connection.ServerDescription;
import com.mongodb.event.ClusterDescriptionChangedEvent;
import com.mongodb.event.ClusterListener;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.bson.codecs.BsonValueCodecProvider;
import org.bson.codecs.configuration.CodecRegistries;
import org.crossdock.spi.Address;
import org.crossdock.spi.Endpoint;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Tls;
import org.crossdock.spi.Trust;

/** Sets the driver up, and finds the server that a URL means. */
final class Clients {
    /** MongoDB's own elections take up to about 12 seconds. */
    private static final Duration ELECTION = Duration.ofSeconds(15);

    private static final String NAME_MEMBERS =
            "Check the name, or name the members as mongodb://USER@HOST:PORT,HOST:PORT.";

    private Clients() {}

    /** With no login. */
    static MongoClientSettings.Builder settings(Endpoint endpoint, ServerAddress server) {
        MongoClientSettings.Builder settings = MongoClientSettings.builder()
                .codecRegistry(CodecRegistries.fromProviders(new BsonValueCodecProvider()));
        Tls.Mode mode = encryption(endpoint, server);
        return mode == Tls.Mode.OFF
                ? settings
                : settings.applyToSslSettings(tls -> tls.enabled(true)
                        .invalidHostNameAllowed(mode != Tls.Mode.VERIFY)
                        .context(Trust.context(mode, endpoint.tls().authority())));
    }

    static Tls.Mode encryption(Endpoint endpoint, ServerAddress server) {
        return endpoint.tls().towards(server.getHost().contains(":") ? "[" + server.getHost() + "]" : server.getHost());
    }

    /** The one that it names, or else the present primary of its replica set, or the first of its mongos to answer. */
    static ServerAddress find(Endpoint endpoint) {
        Address address = endpoint.address();
        ServerAddress first = new ServerAddress(address.host(), address.port().orElse(MongoConnector.USUAL_PORT));
        if (address.namesOneServer()) {
            return first;
        }
        CompletableFuture<Void> settled = new CompletableFuture<>();
        MongoClientSettings settings = settings(endpoint, first)
                .applyToClusterSettings(cluster -> seeded(cluster, address, first)
                        .mode(ClusterConnectionMode.MULTIPLE)
                        .requiredReplicaSetName(
                                address.members().setName().isEmpty()
                                        ? null
                                        : address.members().setName())
                        .addClusterListener(new ClusterListener() {
                            @Override
                            public void clusterDescriptionChanged(ClusterDescriptionChangedEvent event) {
                                if (isSettled(event.getNewDescription().getServerDescriptions())) {
                                    settled.complete(null);
                                }
                            }
                        }))
                .applyToServerSettings(monitor -> monitor.heartbeatFrequency(1, TimeUnit.SECONDS))
                .build();
        try (MongoClient seeker = seeker(settings, address)) {
            settled.completeOnTimeout(null, ELECTION.toSeconds(), TimeUnit.SECONDS)
                    .join();
            ClusterDescription found = seeker.getClusterDescription();
            return found.getServerDescriptions().stream()
                    .filter(ServerDescription::isPrimary)
                    .map(ServerDescription::getAddress)
                    .findAny()
                    .orElseThrow(() -> noPrimary(address, found).exception());
        }
    }

    private static MongoClient seeker(MongoClientSettings settings, Address address) {
        try {
            return MongoClients.create(settings);
        } catch (IllegalArgumentException e) {
            throw new Problem(
                            Problem.Code.BAD_TASK,
                            address.toString(),
                            "Its host is not a name that can have SRV records.",
                            NAME_MEMBERS)
                    .exception(e);
        }
    }

    private static ClusterSettings.Builder seeded(
            ClusterSettings.Builder cluster, Address address, ServerAddress first) {
        return address.listsMembersInDns()
                ? cluster.srvHost(address.host())
                : cluster.hosts(Stream.concat(
                                Stream.of(first),
                                address.members().others().stream().map(ServerAddress::new))
                        .toList());
    }

    /** To the driver, a mongos is a primary too. */
    private static boolean isSettled(List<ServerDescription> servers) {
        return servers.stream().anyMatch(ServerDescription::isPrimary)
                || servers.stream().allMatch(server -> server.getException() != null);
    }

    private static Problem noPrimary(Address address, ClusterDescription found) {
        MongoException lookUp = found.getSrvResolutionException();
        if (lookUp != null) {
            return new Problem(
                    Problem.Code.CONNECTION,
                    address.toString(),
                    "DNS lists no servers for it: " + lookUp.getMessage() + ".",
                    NAME_MEMBERS);
        }
        List<ServerDescription> servers = found.getServerDescriptions();
        return new Problem(
                Problem.Code.CONNECTION,
                address.toString(),
                servers.isEmpty()
                        ? "None of its servers is a member of that replica set."
                        : servers.stream()
                                .map(server ->
                                        server.getAddress() + (server.isOk() ? " is not it" : " does not answer"))
                                .sorted()
                                .collect(joining(", ", "No primary was found: ", ".")),
                "Check the hosts, the set's name and the setting of tls. If the members know each other by names that do not work from here, name only the primary, with no replicaSet.");
    }
}
