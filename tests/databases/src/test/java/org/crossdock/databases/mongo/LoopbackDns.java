package org.crossdock.databases.mongo;

import com.mongodb.spi.dns.DnsClient;
import com.mongodb.spi.dns.DnsClientProvider;
import com.mongodb.spi.dns.DnsException;
import com.mongodb.spi.dns.InetAddressResolver;
import com.mongodb.spi.dns.InetAddressResolverProvider;
import java.net.InetAddress;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Answers MongoDB's driver in place of any DNS server. */
final class LoopbackDns {
    private static final Pattern NAME = Pattern.compile("_mongodb\\._tcp\\.port(\\d+)\\.cluster\\.test\\.?");

    private LoopbackDns() {}

    /** It lists one member, on that port of this machine. */
    static String nameOf(int port) {
        return "port" + port + ".cluster.test";
    }

    public static final class Records implements DnsClientProvider {
        @Override
        public DnsClient create() {
            return (name, type) -> {
                Matcher known = NAME.matcher(name);
                if (!known.matches()) {
                    throw new DnsException("No such name", null);
                }
                return List.of("0 0 " + known.group(1) + " member.cluster.test.");
            };
        }
    }

    public static final class Addresses implements InetAddressResolverProvider {
        @Override
        public InetAddressResolver create() {
            return host -> List.of(InetAddress.getByName("127.0.0.1"));
        }
    }
}
