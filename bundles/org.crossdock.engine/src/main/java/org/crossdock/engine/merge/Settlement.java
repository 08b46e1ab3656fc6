package org.crossdock.engine.merge;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.engine.edit.Edits;
import org.crossdock.engine.plan.Outline;
import org.crossdock.engine.plan.Shards;
import org.crossdock.engine.progress.ShardWait;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.Journal;
import org.crossdock.engine.state.Merge;
import org.crossdock.engine.state.PendingChange;
import org.crossdock.engine.state.Shard;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.engine.state.Update;
import org.crossdock.engine.state.Waits;
import org.crossdock.engine.track.Tracker;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.target.Alteration;
import org.crossdock.spi.target.Claim;
import org.crossdock.spi.target.Lease;
import org.crossdock.spi.target.Merging;
import org.crossdock.spi.target.RowWriter;
import org.crossdock.spi.target.SchemaEditor;
import org.crossdock.spi.target.SchemaWriter;
import org.crossdock.spi.target.TableMapping;
import org.crossdock.spi.target.Target;
import org.crossdock.task.StreamOptions;

/** Brings one merged table, and what is stored about it, in line with its shards. No source may be writing. */
final class Settlement {
    private final Roster roster;
    private final Target target;
    private final Merging merging;
    private final Ledgers ledgers;
    private final Lease lease;
    private final Tracker tracker;
    private final TableName table;
    private final List<Member> members;

    Settlement(Roster roster, Lease lease, Tracker tracker, TableName table) {
        this.roster = roster;
        this.lease = lease;
        this.tracker = tracker;
        this.table = table;
        target = roster.target();
        merging = target.merging();
        ledgers = new Ledgers(roster.task().name(), target);
        members = roster.members(table);
    }

    /** Makes the table, whole, before any shard writes: only its unique indexes can refuse a collision as it comes. */
    void found() {
        if (members.isEmpty()) {
            throw new Problem(
                            Problem.Code.STATE_MISMATCH,
                            table.toString(),
                            "The task began with shards for this table, and no longer selects any.",
                            "Include them again, or reset the task.")
                    .exception();
        }
        Set<Long> marked = Merges.shardsOf(table, Entries.readAll(roster.stored()))
                .flatMap(state -> state.shard().stream())
                .map(Shard::id)
                .collect(Collectors.toSet());
        Optional<Member> sole = members.stream()
                .filter(member -> !marked.contains(member.shard().id()))
                .findAny();
        Member first = sole.orElse(members.get(0));
        boolean ours = members.stream().allMatch(member -> member.table().owner() == TableState.Owner.OURS);
        if (!first.table().adopted()) {
            makeObjects();
            ledgers.make(first.design());
        }
        Claim claim = claim(first, first.key());
        ledgers.create(existing(), first.key());
        if (ours && (sole.isPresent() || first.table().stale())) {
            // The rows are those of the table that had the target to itself, or else go when the first shard is copied.
            ledgers.edit(editor -> Stream.concat(
                            Stream.of(merging.takeover(claim)),
                            sole.isPresent() ? Stream.of() : merging.removal(claim).stream())
                    .toList());
        }
        write(outcome(
                members,
                new Merge(
                        first.design(),
                        first.key(),
                        "",
                        ids(),
                        Map.of(),
                        Map.of(),
                        Map.of(),
                        PendingChange.Course.AS_DESIGNED),
                false));
    }

    /** Gives the table the design that takes the rows of all its shards. */
    void follow(Merge before) {
        List<Member> followed = members.stream().filter(Member::followed).toList();
        Optional<Union> union = Optional.of(followed)
                .filter(any -> !followed.isEmpty())
                .map(all -> new Union(merging, before.design(), all));
        union.flatMap(Union::conflict).ifPresent(conflict -> {
            throw new Problem(
                            Problem.Code.SCHEMA,
                            table.toString(),
                            "A change of schema cannot be coordinated. " + conflict,
                            "Make the shards alike on their sources, use copy-again (Copy Table Again) for those that differed, and run the task again.")
                    .exception();
        });
        List<Member> taken = new ArrayList<>(followed);
        Map<String, String> outsiders = new HashMap<>();
        for (Member waiting :
                members.stream().filter(member -> !member.followed()).toList()) {
            taken.add(placedLike(waiting, followed));
            Union wider = new Union(merging, before.design(), taken);
            if (wider.conflict().isPresent()) {
                taken.remove(taken.size() - 1);
                outsiders.put(
                        Long.toString(waiting.shard().id()), wider.conflict().get());
            } else {
                union = Optional.of(wider);
            }
        }
        if (union.isPresent()) {
            change(before, union.get(), taken, outsiders);
        } else {
            write(outcome(List.of(), before, true).without(Waits.keyOf(table)));
        }
    }

    /** The log was not read for a shard that waits, so only one of the same shape can tell where its columns belong. */
    private Member placedLike(Member waiting, List<Member> followed) {
        Outline outline = Outline.of(waiting.design(), merging);
        return followed.stream()
                .filter(other -> Outline.of(other.design(), merging).equals(outline))
                .findAny()
                .map(twin -> waiting.with(waiting.shard()
                        .settled(twin.shard().places(), twin.shard().steps())))
                .orElseGet(() -> waiting.with(
                        waiting.shard().settled(Map.of(), waiting.shard().steps())));
    }

    private void change(Merge before, Union union, List<Member> taken, Map<String, String> outsiders) {
        Fillings fillings = new Fillings(roster.task().name(), merging, existing(), before, union, taken);
        Update outcome = outcome(
                        union.members(),
                        new Merge(
                                union.design(),
                                union.leader().placedKey(),
                                "",
                                ids(),
                                outsiders,
                                union.formerNames(),
                                fillings.remembered(),
                                PendingChange.Course.AS_DESIGNED),
                        true)
                .then(Waits.update(
                        Waits.keyOf(table),
                        new ShardWait(
                                table,
                                cause(union),
                                union.awaited().stream().map(Member::name).toList(),
                                Optional.empty())));
        List<String> alters = alters(before, union, fillings);
        boolean dropsRows = taken.stream().anyMatch(member -> member.table().mayHoldOthersRows(roster.task()))
                && union.formerNames().size() < before.design().columns().size();
        carryOut(
                union,
                fillings.around(alters),
                outcome,
                fillings.objection()
                        .or(() -> orphanedValues(before, union))
                        .or(() -> Edits.objection(roster.task(), dropsRows, isAny(StreamOptions.SchemaPolicy.STOP))
                                .filter(any -> !alters.isEmpty())));
    }

    private List<Long> ids() {
        return members.stream().map(member -> member.shard().id()).toList();
    }

    /** A column may go just because the shards that had it have left, while their rows stay. */
    private Optional<String> orphanedValues(Merge before, Union union) {
        List<String> going = before.design().stored().stream()
                .map(Column::name)
                .filter(name -> !union.formerNames().containsValue(name))
                .toList();
        Set<Long> present = Set.copyOf(ids());
        return !going.isEmpty()
                        && before.members().stream()
                                .filter(id -> !present.contains(id))
                                .anyMatch(id -> hasRows(id, before))
                ? Optional.of("A shard has left " + table + " and its rows stay, but no other shard has the column "
                        + String.join(", ", going)
                        + ". Dropping that would destroy their values, and a skip keeps them.")
                : Optional.empty();
    }

    private boolean hasRows(long shard, Merge merge) {
        Table found = existing();
        Claim claim = new Claim(table, merge.key(), Merge.ledger(roster.task().name(), table), shard, true);
        try (RowWriter writer = target.openRowWriter(lease)) {
            return writer.count(new TableMapping(found, found, true, Optional.of(claim))) > 0;
        }
    }

    private boolean isAny(StreamOptions.SchemaPolicy verdict) {
        return members.stream().anyMatch(member -> member.shard().latest().verdict() == verdict);
    }

    private static String cause(Union union) {
        String statement = union.leader().shard().latest().cause();
        return statement.isEmpty() ? "the shape of " + union.leader().name() : statement;
    }

    private List<String> alters(Merge before, Union union, Fillings fillings) {
        if (union.design().equals(before.design())) {
            return List.of();
        }
        // The rows of a shard that waits count for nothing, and might not fit.
        ledgers.edit(editor -> members.stream()
                .filter(member -> !member.followed() && member.table().owner() == TableState.Owner.OURS)
                .flatMap(member -> merging.removal(claim(member, before.key())).stream())
                .toList());
        if (roster.task().stream().schemaChanges() != StreamOptions.SchemaPolicy.IGNORE) {
            makeObjects();
        }
        try (SchemaEditor editor = target.openSchemaEditor()) {
            return editor.alter(new Alteration(
                    existing(),
                    before.design(),
                    union.design(),
                    union.formerNames(),
                    fillings.forAlteration(),
                    !target.designer().hasRows(table)));
        }
    }

    private void carryOut(Union union, List<String> statements, Update outcome, Optional<String> objection) {
        PendingChange change = new PendingChange(
                cause(union),
                statements.stream()
                        .map(sql -> new PendingChange.Step(table, sql))
                        .toList(),
                PendingChange.Status.READY,
                "",
                PendingChange.Course.AS_DESIGNED,
                false,
                outcome,
                List.of(new PendingChange.Fallback(-1, table, union.formerNames())));
        Edits edits = new Edits(roster.task(), target, journal(union.leader().sourceId()));
        boolean ignored = roster.task().stream().schemaChanges() == StreamOptions.SchemaPolicy.IGNORE
                || isAny(StreamOptions.SchemaPolicy.IGNORE)
                        && members.stream()
                                .allMatch(member ->
                                        member.shard().latest().fills().isEmpty());
        if (!ignored && objection.isPresent()) {
            throw edits.hold(change, objection.get());
        }
        edits.resume(
                ignored && !statements.isEmpty() ? change.with(List.of(), PendingChange.Course.PASSED_OVER) : change);
        tracker.note(
                statements.stream().map(sql -> PendingChange.note(sql, ignored)).toList());
    }

    /** After a change was skipped, ignored or replaced, sends each column to one that really is there. */
    void conform(Merge merge) {
        Map<String, String> former = merge.formerNames();
        Set<String> free =
                existing().columns().stream().map(Column::name).collect(Collectors.toCollection(HashSet::new));
        Map<String, String> actual = new HashMap<>();
        merge.design().columns().stream()
                .map(Column::name)
                .sorted(Comparator.comparing(name -> !former.containsKey(name)))
                .forEach(name -> {
                    String earlier = former.getOrDefault(name, name);
                    boolean unmade = merge.course() == PendingChange.Course.PASSED_OVER
                            || merge.course() == PendingChange.Course.CUT_SHORT
                                    && merge.design().column(earlier).isEmpty();
                    (unmade ? Stream.of(earlier, name) : Stream.of(name, earlier))
                            .filter(free::remove)
                            .findFirst()
                            .ifPresent(place -> actual.put(name, place));
                });
        UnaryOperator<String> moves = name -> actual.getOrDefault(name, "");
        write(outcome(
                members.stream()
                        .map(member ->
                                member.moved(moves, member.shard().steps()).adopted())
                        .toList(),
                new Merge(
                        Shards.placed(merge.design(), moves),
                        merge.key().stream().map(moves).toList(),
                        merge.shards(),
                        merge.members(),
                        merge.outsiders(),
                        Map.of(),
                        Map.of(),
                        PendingChange.Course.AS_DESIGNED),
                false));
    }

    /** @param settled whether the merge is now in line with the shards as they will be stored */
    private Update outcome(List<Member> changed, Merge merge, boolean settled) {
        Update update = new Update(Map.of(), List.of());
        List<SourceState> states = new ArrayList<>();
        for (SourceState state : Entries.readAll(roster.stored())) {
            Map<Integer, TableState> own = changed.stream()
                    .filter(member -> member.sourceId().equals(state.id()))
                    .collect(Collectors.toMap(member -> member.table().number(), Member::table));
            SourceState next = state.mapping(shard -> own.getOrDefault(shard.number(), shard));
            states.add(next);
            update = update.then(Entries.between(Optional.of(state), next));
        }
        return update.and((settled ? merge.isFor(Merge.digest(Merges.shardsOf(table, states))) : merge).entry())
                .and(members.stream()
                        .collect(Collectors.toMap(
                                member -> Claim.NAMES + member.shard().id(),
                                member -> member.name().toString())));
    }

    private Table existing() {
        return ledgers.describe(table)
                .orElseThrow(() -> new Problem(
                                Problem.Code.STATE_MISMATCH,
                                table.toString(),
                                "The merged table is gone from the target.",
                                "Undo the change, or reset the task, drop its target tables and run it again.")
                        .exception());
    }

    private void makeObjects() {
        try (SchemaWriter schema = target.openSchemaWriter()) {
            roster.objects(table).forEach(objects -> tracker.note(objects.make(objects.before(), schema)));
        }
    }

    private Claim claim(Member member, List<String> key) {
        return Merge.claim(roster.task().name(), member.table(), key);
    }

    private Journal journal(String sourceId) {
        return new Journal(target.state(roster.task().name()), lease, new Entries(sourceId));
    }

    private void write(Update update) {
        target.state(roster.task().name()).write(lease, update.entries(), update.removed());
    }
}
