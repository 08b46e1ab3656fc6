-- One row for each object that a table's description leaves out, and one for each table, which others may need.
-- The search path is empty, so every name prints in full. A word after a single colon is filled in by PgObjects.
-- A column that only some versions have is read through to_jsonb.
WITH spaces AS (
  SELECT oid, nspname, nspname = ANY (:namespaces) AS wanted FROM pg_namespace
  WHERE nspname !~ '^pg_' AND nspname NOT IN ('information_schema', 'crossdock_meta')
), relations AS (
  SELECT c.tableoid AS class, c.*, nspname, wanted, c.oid::regclass::text AS full_name,
         CASE WHEN relkind IN ('v', 'm') THEN 'VIEW' WHEN relispartition THEN 'PARTITION' ELSE 'TABLE' END AS kind
  FROM pg_class c JOIN spaces n ON n.oid = relnamespace WHERE relkind IN ('r', 'p', 'f', 'v', 'm')
), owners AS (
  SELECT * FROM relations WHERE wanted AND relkind <> 'f'
), serials AS (:serial

-- What stands on its own in a namespace.
), standing(class, id, kind, noun, namespace, name, detail, statements, body, obstacle) AS (
  SELECT tableoid, oid, 'EXTENSION', 'extension', extnamespace, extname, '',
         ARRAY[format('CREATE EXTENSION %I WITH SCHEMA %s', extname, extnamespace::regnamespace)], '', ''
  FROM pg_extension WHERE oid >= 16384

  UNION ALL SELECT t.tableoid, t.oid, 'TYPE', CASE typtype WHEN 'd' THEN 'domain' ELSE 'type' END, typnamespace, typname, '', CASE typtype
    WHEN 'e' THEN ARRAY[format('CREATE TYPE %s AS ENUM (%s)', t.oid::regtype,
      (SELECT string_agg(quote_literal(enumlabel), ', ' ORDER BY enumsortorder) FROM pg_enum WHERE enumtypid = t.oid))]
    WHEN 'c' THEN ARRAY[format('CREATE TYPE %s AS (%s)', t.oid::regtype,
      (SELECT string_agg(concat(quote_ident(attname), ' ', format_type(atttypid, atttypmod), ' COLLATE ' || nullif(attcollation, a.typcollation)::regcollation), ', ' ORDER BY attnum)
       FROM pg_attribute JOIN pg_type a ON a.oid = atttypid WHERE attrelid = t.typrelid AND NOT attisdropped))]
    WHEN 'r' THEN ARRAY(
      SELECT format('CREATE TYPE %s AS RANGE (%s)', t.oid::regtype, concat_ws(', ', 'SUBTYPE = ' || rngsubtype::regtype,
        (SELECT format('SUBTYPE_OPCLASS = %s.%I', opcnamespace::regnamespace, opcname) FROM pg_opclass WHERE oid = rngsubopc AND NOT opcdefault),
        'COLLATION = ' || nullif(rngcollation, 0)::regcollation, 'SUBTYPE_DIFF = ' || nullif(rngsubdiff::oid, 0)::regproc,
        'CANONICAL = ' || nullif(rngcanonical::oid, 0)::regproc,
        (SELECT 'MULTIRANGE_TYPE_NAME = ' || m.oid::regtype FROM pg_type m WHERE m.oid = (to_jsonb(r) ->> 'rngmultitypid')::oid)))
      FROM pg_range r WHERE rngtypid = t.oid)
    ELSE concat('CREATE DOMAIN ', t.oid::regtype, ' AS ', format_type(typbasetype, typtypmod),
        ' COLLATE ' || nullif(typcollation, (SELECT b.typcollation FROM pg_type b WHERE b.oid = t.typbasetype))::regcollation,
        ' DEFAULT ' || pg_get_expr(typdefaultbin, 0), CASE WHEN typnotnull THEN ' NOT NULL' END)
      || ARRAY(SELECT concat(format('ALTER DOMAIN %s ADD CONSTRAINT %I %s', t.oid::regtype, conname, pg_get_constraintdef(k.oid)),
                 format('; COMMENT ON CONSTRAINT %I ON DOMAIN %s IS ', conname, t.oid::regtype) || quote_literal(obj_description(k.oid, 'pg_constraint')))
               FROM pg_constraint k WHERE contypid = t.oid AND contype = 'c' AND convalidated ORDER BY conname)
    END, '', ''
  FROM pg_type t JOIN spaces n ON n.oid = typnamespace
  WHERE typtype IN ('e', 'd', 'r') OR typtype = 'c' AND (SELECT relkind FROM pg_class WHERE oid = typrelid) = 'c'

  -- A multirange is made with its range, but has a name that routes change.
  UNION ALL SELECT NULL, NULL, 'TYPE', 'type', typnamespace, typname, '', '{}', '', '' FROM pg_type JOIN spaces n ON n.oid = typnamespace
  WHERE typtype = 'm' AND NOT EXISTS (SELECT FROM pg_depend r JOIN pg_depend e ON e.objid = r.refobjid AND e.deptype = 'e' WHERE r.objid = pg_type.oid AND r.deptype = 'i')

  UNION ALL SELECT k.tableoid, k.oid, 'DETAIL', 'the check of domain', typnamespace, typname, ' named ' || conname,
         ARRAY[format('ALTER DOMAIN %s ADD CONSTRAINT %I %s', contypid::regtype, conname, pg_get_constraintdef(k.oid))], '', ''
  FROM pg_constraint k JOIN pg_type t ON t.oid = contypid WHERE NOT convalidated

  UNION ALL SELECT c.tableoid, c.oid, 'TYPE', 'collation', collnamespace, collname, ' for text',
         ARRAY[format('CREATE COLLATION %s (%s)', c.oid::regcollation, concat_ws(', ',
           'PROVIDER = ' || CASE collprovider WHEN 'i' THEN 'icu' WHEN 'b' THEN 'builtin' ELSE 'libc' END, 'DETERMINISTIC = ' || collisdeterministic,
           CASE collprovider WHEN 'c' THEN format('LC_COLLATE = %L, LC_CTYPE = %L', collcollate, collctype)
             ELSE 'LOCALE = ' || quote_literal(coalesce(j ->> 'colllocale', j ->> 'colliculocale', collcollate::text)) END,
           'RULES = ' || quote_literal(j ->> 'collicurules')))], '', ''
  FROM pg_collation c JOIN spaces n ON n.oid = collnamespace, to_jsonb(c) j

  UNION ALL SELECT d.tableoid, d.oid, 'TYPE', 'dictionary', dictnamespace, dictname, ' for words',
         ARRAY[concat(format('CREATE TEXT SEARCH DICTIONARY %s (TEMPLATE = %s.%I', d.oid::regdictionary, tmplnamespace::regnamespace, tmplname), ', ' || dictinitoption, ')')], '', ''
  FROM pg_ts_dict d JOIN spaces n ON n.oid = dictnamespace JOIN pg_ts_template t ON t.oid = dicttemplate

  UNION ALL SELECT c.tableoid, c.oid, 'TYPE', 'configuration', cfgnamespace, cfgname, ' for text search',
         format('CREATE TEXT SEARCH CONFIGURATION %s (PARSER = %s.%I)', c.oid::regconfig, prsnamespace::regnamespace, prsname)
         || ARRAY(SELECT format('ALTER TEXT SEARCH CONFIGURATION %s ADD MAPPING FOR %I WITH %s', c.oid::regconfig, alias, string_agg(mapdict::regdictionary::text, ', ' ORDER BY mapseqno))
                  FROM pg_ts_config_map JOIN ts_token_type(cfgparser) ON tokid = maptokentype WHERE mapcfg = c.oid GROUP BY alias ORDER BY alias), '', ''
  FROM pg_ts_config c JOIN spaces n ON n.oid = cfgnamespace JOIN pg_ts_parser p ON p.oid = cfgparser

  UNION ALL SELECT c.tableoid, c.oid, 'SEQUENCE', 'sequence', relnamespace, relname, '',
         ARRAY[format('CREATE %sSEQUENCE %s AS %s %s', CASE relpersistence WHEN 'u' THEN 'UNLOGGED ' END, c.oid::regclass, seqtypid::regtype, :options)], '',
         CASE WHEN has_sequence_privilege(c.oid, 'SELECT') AND has_schema_privilege(n.oid, 'USAGE') THEN '' ELSE 'whose value the user may not read' END
  FROM pg_sequence JOIN pg_class c ON c.oid = seqrelid JOIN spaces n ON n.oid = relnamespace WHERE c.oid NOT IN (SELECT sequence FROM serials)

  -- A routine that runs as its owner must not come to run as the migration's user, nor be open to more callers.
  UNION ALL SELECT p.tableoid, p.oid, 'ROUTINE', CASE prokind WHEN 'p' THEN 'procedure' ELSE 'function' END, pronamespace, proname, '(' || oidvectortypes(proargtypes) || ')',
         ARRAY[regexp_replace(pg_get_functiondef(p.oid), '^CREATE OR REPLACE', 'CREATE'),
           CASE WHEN prosecdef AND NOT has_function_privilege('public', p.oid, 'EXECUTE') THEN format('REVOKE ALL ON ROUTINE %s FROM PUBLIC', p.oid::regprocedure) END,
           CASE WHEN prosecdef THEN format('ALTER ROUTINE %s OWNER TO %s', p.oid::regprocedure, proowner::regrole) END],
         concat(prosrc, (SELECT ' ' || replace(setting, ',', '.') || '.' FROM unnest(proconfig) setting WHERE setting ~ '^search_path=')), ''
  FROM pg_proc p JOIN spaces n ON n.oid = pronamespace
  WHERE prokind <> 'a' AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = p.tableoid AND objid = p.oid AND deptype IN ('e', 'i'))

  UNION ALL SELECT p.tableoid, p.oid, 'ROUTINE', 'aggregate', pronamespace, proname, '(' || oidvectortypes(proargtypes) || ')',
         ARRAY[format('CREATE AGGREGATE %s.%I(%s) (%s)', pronamespace::regnamespace, proname, coalesce(nullif(pg_get_function_arguments(p.oid), ''), '*'), concat_ws(', ',
           'SFUNC = ' || aggtransfn, 'STYPE = ' || aggtranstype::regtype, 'SSPACE = ' || nullif(aggtransspace, 0), 'INITCOND = ' || quote_literal(agginitval),
           'FINALFUNC = ' || nullif(aggfinalfn::oid, 0)::regproc, CASE WHEN aggfinalextra THEN 'FINALFUNC_EXTRA' END,
           'FINALFUNC_MODIFY = ' || CASE aggfinalmodify WHEN 'r' THEN 'READ_ONLY' WHEN 's' THEN 'SHAREABLE' ELSE 'READ_WRITE' END,
           'COMBINEFUNC = ' || nullif(aggcombinefn::oid, 0)::regproc, 'SERIALFUNC = ' || nullif(aggserialfn::oid, 0)::regproc,
           'DESERIALFUNC = ' || nullif(aggdeserialfn::oid, 0)::regproc, 'MSFUNC = ' || nullif(aggmtransfn::oid, 0)::regproc,
           'MINVFUNC = ' || nullif(aggminvtransfn::oid, 0)::regproc, 'MSTYPE = ' || nullif(aggmtranstype, 0)::regtype, 'MSSPACE = ' || nullif(aggmtransspace, 0),
           'MINITCOND = ' || quote_literal(aggminitval), 'MFINALFUNC = ' || nullif(aggmfinalfn::oid, 0)::regproc, CASE WHEN aggmfinalextra THEN 'MFINALFUNC_EXTRA' END,
           'MFINALFUNC_MODIFY = ' || CASE aggmfinalmodify WHEN 'r' THEN 'READ_ONLY' WHEN 's' THEN 'SHAREABLE' ELSE 'READ_WRITE' END,
           (SELECT format('SORTOP = OPERATOR(%s.%s)', oprnamespace::regnamespace, oprname) FROM pg_operator WHERE oid = aggsortop),
           CASE aggkind WHEN 'h' THEN 'HYPOTHETICAL' END, 'PARALLEL = ' || CASE proparallel WHEN 's' THEN 'SAFE' WHEN 'r' THEN 'RESTRICTED' END))], '', ''
  FROM pg_proc p JOIN pg_aggregate ON aggfnoid = p.oid JOIN spaces n ON n.oid = pronamespace

  UNION ALL SELECT class, oid, kind, CASE relkind WHEN 'm' THEN 'materialized view' ELSE 'view' END, relnamespace, relname, '',
         CASE WHEN wanted THEN ARRAY[
           concat('CREATE ', CASE relkind WHEN 'm' THEN 'MATERIALIZED ' END, 'VIEW ', full_name,
             (SELECT ' WITH (' || string_agg(format('%I = %L', option_name, option_value), ', ') || ')' FROM pg_options_to_table(reloptions)),
             ' AS', rtrim(pg_get_viewdef(oid), ';'), CASE WHEN NOT relispopulated THEN ' WITH NO DATA' END)] ELSE '{}' END,
         '', CASE WHEN wanted THEN '' ELSE 'which is not in the task' END
  FROM relations WHERE kind = 'VIEW'

  UNION ALL SELECT class, oid, kind, 'table', relnamespace, relname, '', '{}', '', '' FROM relations WHERE kind = 'TABLE' AND relkind <> 'f'

  UNION ALL SELECT classid, objid, 'TYPE', type, refobjid, coalesce(name, regexp_replace(identity, '^("([^"]|"")*"|[^.]*)\.', '')), '', '{}', '', 'which is of a kind that Crossdock does not make'
  FROM pg_depend JOIN spaces n ON refclassid = 'pg_namespace'::regclass AND refobjid = n.oid AND deptype = 'n', pg_identify_object(classid, objid, 0)
  WHERE classid = ANY ('{pg_operator, pg_opclass, pg_opfamily, pg_conversion, pg_ts_parser, pg_ts_template}'::regclass[])
     OR classid = 'pg_class'::regclass AND objid IN (SELECT oid FROM pg_class WHERE relkind = 'f' AND NOT relispartition)
     OR classid = 'pg_type'::regclass AND objid IN (SELECT oid FROM pg_type WHERE typtype = 'b' AND typcategory <> 'A')

  UNION ALL SELECT class, id, 'DETAIL', type, (SELECT min(oid) FROM spaces WHERE wanted), identity, '', '{}', '', 'which belongs to the whole database'
  FROM (SELECT tableoid, oid FROM pg_cast UNION ALL SELECT tableoid, oid FROM pg_event_trigger) w(class, id), pg_identify_object(class, id, 0)
  WHERE id >= 16384 AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = class AND objid = id AND deptype = 'i')

  UNION ALL SELECT NULL, NULL, 'NAMESPACE', 'the comment on schema', oid, '', '', ARRAY[' IS ' || quote_literal(remark)], '', ''
  FROM spaces, obj_description(oid, 'pg_namespace') remark WHERE wanted AND remark <> 'standard public schema'

), indexes AS (
  SELECT i.*, c.tableoid AS class, c.relname AS name, c.relispartition AS attached, c.reloptions AS options, r.full_name AS owner,
         k.oid AS constraint_id, NOT c.relispartition AND (r.kind <> 'TABLE' OR NOT (indisunique OR indisexclusion) AND :index_needs_code) AS separate
  FROM pg_index i JOIN owners r ON r.oid = indrelid JOIN pg_class c ON c.oid = indexrelid
  LEFT JOIN pg_constraint k ON conindid = indexrelid AND conrelid = indrelid AND contype IN ('p', 'u', 'x') WHERE indisvalid

-- The parts of a table, a partition or a view.
), parts(class, id, kind, noun, owner, detail, statements) AS (
  -- The server names the index that a partition gets from its table's.
  SELECT NULL::oid, NULL::oid, 'MEMBER', 'the name of index', indrelid, name::text,
         ARRAY[format('DO $x%s$%s$x%1$s$', md5(code), code)]
  FROM indexes, format('
    DECLARE given name := (SELECT c.relname FROM pg_index JOIN pg_class c ON c.oid = indexrelid JOIN pg_class root ON root.oid = pg_partition_root(c.oid)
                           WHERE indrelid = %1$L::regclass AND root.relname = %2$L AND c.relname <> %3$L);
    BEGIN IF given IS NOT NULL THEN
      EXECUTE format(''ALTER INDEX %%s.%%I RENAME TO %%I'', (SELECT relnamespace::regnamespace FROM pg_class WHERE oid = %1$L::regclass), given, %3$L);
    END IF; END', owner, (SELECT relname FROM pg_class WHERE oid = pg_partition_root(indexrelid)), name) code WHERE attached

  UNION ALL SELECT CASE WHEN separate THEN class END, CASE WHEN separate THEN indexrelid END, CASE WHEN attached THEN 'DETAIL' ELSE 'MEMBER' END,
         CASE WHEN separate THEN 'index' ELSE 'the settings of index' END, indrelid, name, statements
  FROM indexes, LATERAL (SELECT array_remove(ARRAY[
      CASE WHEN NOT separate THEN NULL
           WHEN constraint_id IS NULL THEN replace(pg_get_indexdef(indexrelid), ' ON ONLY ' || owner, ' ON ' || owner)
           ELSE format('ALTER TABLE %s ADD CONSTRAINT %I %s', owner, name, pg_get_constraintdef(constraint_id)) END,
      (SELECT format('ALTER INDEX %s SET (', indexrelid::regclass) || string_agg(format('%I = %L', option_name, option_value), ', ') || ')'
       FROM pg_options_to_table(options) WHERE constraint_id IS NOT NULL AND NOT attached),
      (SELECT string_agg(format('ALTER INDEX %s ALTER %s SET STATISTICS %s', indexrelid::regclass, attnum, attstattarget), '; ') FROM pg_attribute WHERE attrelid = indexrelid AND attstattarget >= 0),
      CASE WHEN indisclustered THEN format('ALTER TABLE %s CLUSTER ON %I', owner, name) END,
      CASE WHEN NOT separate THEN format('COMMENT ON INDEX %s IS ', indexrelid::regclass) || quote_literal(obj_description(indexrelid, 'pg_class')) END], NULL)) s(statements)
  WHERE statements <> '{}'

  -- A column's own sequence is made with its table, but others may use it too.
  UNION ALL SELECT c.tableoid, c.oid, 'MEMBER', 'sequence', relation, c.relname, '{}' FROM serials JOIN pg_class c ON c.oid = sequence
  WHERE (SELECT count(*) FROM pg_depend WHERE refclassid = c.tableoid AND refobjid = c.oid) > (NOT identity)::int OR obj_description(c.oid, 'pg_class') IS NOT NULL

  UNION ALL SELECT x.tableoid, x.oid, 'MEMBER', 'statistics', stxrelid, stxname,
         ARRAY[pg_get_statisticsobjdef(x.oid), CASE WHEN stxstattarget >= 0 THEN format('ALTER STATISTICS %s.%I SET STATISTICS %s', stxnamespace::regnamespace, stxname, stxstattarget) END]
  FROM pg_statistic_ext x JOIN owners r ON r.oid = stxrelid

  UNION ALL SELECT NULL, NULL, 'DETAIL', 'the ownership of sequence', r.oid, s.relname, ARRAY[format('ALTER SEQUENCE %s OWNED BY %s.%I', s.oid::regclass, full_name, attname)]
  FROM pg_depend JOIN pg_class s ON classid = s.tableoid AND objid = s.oid AND s.relkind = 'S' JOIN owners r ON refclassid = r.class AND refobjid = r.oid
  JOIN pg_attribute ON attrelid = r.oid AND attnum = refobjsubid WHERE s.oid NOT IN (SELECT sequence FROM serials)

  UNION ALL SELECT d.tableoid, d.oid, 'DETAIL', 'the default of column', r.oid, a.attname,
         ARRAY[format('ALTER TABLE ONLY %s ALTER %I ', full_name, a.attname) || coalesce('SET DEFAULT ' || pg_get_expr(d.adbin, d.adrelid), 'DROP DEFAULT')]
  FROM owners r JOIN pg_attribute a ON a.attrelid = r.oid AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = '' AND (a.atthasdef OR relispartition)
  LEFT JOIN pg_attrdef d ON d.adrelid = r.oid AND d.adnum = a.attnum
  WHERE (r.oid, a.attnum) NOT IN (SELECT relation, attnum FROM serials) AND (r.kind = 'VIEW' OR :default_needs_code
    OR relispartition AND pg_get_expr(d.adbin, d.adrelid) IS DISTINCT FROM (
      SELECT pg_get_expr(adbin, adrelid) FROM pg_inherits JOIN pg_attribute p ON p.attrelid = inhparent AND p.attname = a.attname
      JOIN pg_attrdef ON adrelid = inhparent AND adnum = p.attnum WHERE inhrelid = r.oid))

  UNION ALL SELECT NULL, NULL, s.kind, noun, r.oid, attname, ARRAY[format('ALTER TABLE %s%s ALTER %I %s', CASE WHEN s.kind = 'DETAIL' AND setting <> 'SET NOT NULL' THEN 'ONLY ' END, full_name, attname, setting)]
  FROM owners r JOIN pg_attribute a ON attrelid = r.oid AND attnum > 0 AND NOT attisdropped JOIN pg_type t ON t.oid = atttypid, LATERAL (VALUES
    ('DETAIL', 'the settings of column', nullif(concat_ws(format(', ALTER %I ', attname), CASE WHEN attstattarget >= 0 THEN 'SET STATISTICS ' || attstattarget END,
      'SET STORAGE ' || CASE nullif(attstorage, typstorage) WHEN 'p' THEN 'PLAIN' WHEN 'e' THEN 'EXTERNAL' WHEN 'm' THEN 'MAIN' WHEN 'x' THEN 'EXTENDED' END,
      'SET COMPRESSION ' || CASE WHEN attlen = -1 THEN CASE to_jsonb(a) ->> 'attcompression' WHEN 'p' THEN 'pglz' WHEN 'l' THEN 'lz4' END END,
      'SET (' || array_to_string(attoptions, ', ') || ')'), '')),
    ('DETAIL', 'NOT NULL on column', CASE WHEN NOT attislocal AND attnotnull AND NOT EXISTS (
      SELECT FROM pg_inherits JOIN pg_attribute p ON p.attrelid = inhparent WHERE inhrelid = r.oid AND p.attname = a.attname AND p.attnotnull) THEN 'SET NOT NULL' END),
    ('GUARD', 'GENERATED ALWAYS on column', CASE WHEN attidentity = 'a' AND NOT relispartition AND NOT EXISTS (
      SELECT FROM pg_constraint WHERE conrelid = r.oid AND contype = 'p' AND attnum = ANY (conkey)) THEN 'SET GENERATED ALWAYS' END)) s(kind, noun, setting)
  WHERE setting IS NOT NULL

  -- From version 18 a NOT NULL has a name, which the target has made up from those of the table and the column.
  UNION ALL SELECT NULL, NULL, 'MEMBER', 'the name of constraint', r.oid, conname, ARRAY[format('DO $x%s$%s$x%1$s$', md5(code), code)]
  FROM pg_constraint k JOIN owners r ON r.oid = conrelid JOIN pg_attribute ON attrelid = r.oid AND attnum = conkey[1], format('
    DECLARE given name := (SELECT conname FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = conkey[1]
                           WHERE contype = ''n'' AND conrelid = %1$L::regclass AND attname = %2$L);
    BEGIN IF given IS NULL THEN RAISE ''only PostgreSQL 18 and later name a NOT NULL constraint'';
    ELSIF given <> %3$L THEN EXECUTE format(''ALTER TABLE %%s RENAME CONSTRAINT %%I TO %%I'', %1$L::regclass, given, %3$L);
    END IF; END', full_name, attname, conname) code
  WHERE contype = 'n' AND conislocal AND NOT :stands_apart AND (coninhcount > 0 OR conname <> relname || '_' || attname || '_not_null')

  UNION ALL SELECT CASE WHEN separate THEN k.tableoid END, CASE WHEN separate THEN k.oid END, CASE WHEN separate AND contype = 'f' THEN 'TRIGGER' ELSE 'DETAIL' END,
         CASE WHEN separate THEN 'constraint' ELSE 'the comment on constraint' END, r.oid, conname,
         ARRAY[CASE WHEN separate THEN format('ALTER TABLE %s ADD CONSTRAINT %I %s', full_name, conname, pg_get_constraintdef(k.oid))
                    ELSE format('COMMENT ON CONSTRAINT %I ON %s IS %L', conname, full_name, obj_description(k.oid, 'pg_constraint')) END]
  FROM pg_constraint k JOIN owners r ON r.oid = conrelid,
  LATERAL (SELECT conislocal AND conparentid = 0 AND (relispartition AND contype IN ('c', 'f') OR contype = 'c' AND (NOT convalidated OR :check_needs_code) OR :stands_apart)) s(separate)
  WHERE separate OR obj_description(k.oid, 'pg_constraint') IS NOT NULL

  UNION ALL SELECT NULL, NULL, s.kind, noun, r.oid, NULL, ARRAY['ALTER TABLE ' || full_name || ' ' || setting]
  FROM owners r, LATERAL (VALUES
    ('DETAIL', 'the storage parameters', CASE WHEN r.kind <> 'VIEW' THEN (SELECT 'SET (' || string_agg(format('%s%I = %L', prefix, option_name, option_value), ', ') || ')' FROM (
      SELECT '', * FROM pg_options_to_table(r.reloptions) UNION ALL SELECT 'toast.', o.* FROM pg_class t, pg_options_to_table(t.reloptions) o WHERE t.oid = r.reltoastrelid) o(prefix)) END),
    ('DETAIL', 'the replica identity', 'REPLICA IDENTITY ' || CASE WHEN r.kind <> 'VIEW' THEN CASE relreplident WHEN 'f' THEN 'FULL' WHEN 'n' THEN 'NOTHING'
      WHEN 'i' THEN (SELECT format('USING INDEX %I', relname) FROM pg_index JOIN pg_class c ON c.oid = indexrelid WHERE indrelid = r.oid AND indisreplident) END END),
    ('DETAIL', 'row security', CASE WHEN relrowsecurity THEN 'ENABLE ROW LEVEL SECURITY' END),
    ('GUARD', 'forced row security', CASE WHEN relforcerowsecurity THEN 'FORCE ROW LEVEL SECURITY' END),
    ('GUARD', 'the setting UNLOGGED', CASE relpersistence WHEN 'u' THEN 'SET UNLOGGED' END)) s(kind, noun, setting)
  WHERE setting IS NOT NULL

  UNION ALL SELECT p.tableoid, p.oid, 'DETAIL', 'policy', r.oid, polname, ARRAY[concat(
           format('CREATE POLICY %I ON %s AS %s FOR %s TO %s', polname, full_name, CASE WHEN polpermissive THEN 'PERMISSIVE' ELSE 'RESTRICTIVE' END,
             CASE polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT' WHEN 'w' THEN 'UPDATE' WHEN 'd' THEN 'DELETE' ELSE 'ALL' END,
             (SELECT string_agg(CASE role WHEN 0 THEN 'PUBLIC' ELSE role::regrole::text END, ', ') FROM unnest(polroles) role)),
           ' USING (' || pg_get_expr(polqual, r.oid) || ')', ' WITH CHECK (' || pg_get_expr(polwithcheck, r.oid) || ')')]
  FROM pg_policy p JOIN owners r ON r.oid = polrelid

  UNION ALL SELECT t.class, id, CASE WHEN enabled IN ('A', 'R') THEN 'GUARD' WHEN r.kind = 'VIEW' THEN 'DETAIL' ELSE 'TRIGGER' END, noun, r.oid, name,
         ARRAY[rtrim(definition, ';'), 'ALTER TABLE ' || full_name || CASE enabled WHEN 'D' THEN ' DISABLE ' WHEN 'A' THEN ' ENABLE ALWAYS ' WHEN 'R' THEN ' ENABLE REPLICA ' END || upper(noun) || ' ' || quote_ident(name)]
  FROM (SELECT tableoid, oid, 'trigger', tgrelid, tgname, tgenabled FROM pg_trigger WHERE NOT tgisinternal AND tgparentid = 0
        UNION ALL SELECT tableoid, oid, 'rule', ev_class, rulename, ev_enabled FROM pg_rewrite WHERE rulename <> '_RETURN') t(class, id, noun, owner, name, enabled)
  JOIN owners r ON r.oid = owner, LATERAL (SELECT CASE noun WHEN 'rule' THEN pg_get_ruledef(id) ELSE pg_get_triggerdef(id) END) d(definition)

), objects AS (
  SELECT class, id, kind, noun, nspname AS namespace, name::text, detail, NULL::oid AS owner, statements, body, obstacle
  FROM standing JOIN pg_namespace n ON n.oid = namespace
  -- Several parts may be about one column, so their nouns go into what tells them apart.
  UNION ALL SELECT p.class, id, p.kind, CASE p.kind WHEN 'MEMBER' THEN noun ELSE '' END, nspname, relname,
         CASE p.kind WHEN 'MEMBER' THEN detail ELSE concat_ws(' ', noun, detail) END, owner, statements, '', ''
  FROM parts p JOIN relations r ON r.oid = owner
  UNION ALL SELECT NULL, NULL, 'DETAIL', 'tablespace', nspname, relname, spcname, r.oid, '{}', '', 'which belongs to the source''s server'
  FROM owners r JOIN pg_tablespace t ON t.oid = reltablespace
  UNION ALL SELECT class, oid, kind, 'partition', nspname, relname, '', inhparent,
         ARRAY[concat(format('CREATE TABLE %s PARTITION OF %s %s', full_name, inhparent::regclass, pg_get_expr(relpartbound, oid)), ' PARTITION BY ' || pg_get_partkeydef(oid))], '', ''
  FROM relations JOIN pg_inherits ON inhrelid = oid WHERE kind = 'PARTITION'
)
SELECT o.class || '/' || id AS key, o.kind, noun, namespace, name, detail, body, obstacle, r.kind AS owner_kind, r.nspname AS owner_namespace, r.relname AS owner_name,
       array_remove(statements || CASE WHEN id IS NOT NULL AND o.kind NOT IN ('TABLE', 'EXTENSION') AND obstacle = '' THEN ARRAY(
         SELECT format('COMMENT ON %s %s IS %L', upper(regexp_replace(i.type, '^.* (column)$|^table (constraint)$|^(statistics) object$', '\1\2\3')), i.identity, description)
         FROM (SELECT * FROM pg_description WHERE objoid = id AND classoid = o.class UNION ALL
               SELECT d.* FROM pg_type t JOIN pg_description d ON objoid = typrelid AND classoid = 'pg_class'::regclass WHERE t.oid = id AND t.tableoid = o.class) d,
              pg_identify_object(classoid, objoid, objsubid) i
         WHERE i.type <> 'domain constraint' ORDER BY objsubid) END, NULL) AS statements
FROM objects o LEFT JOIN relations r ON r.oid = owner
WHERE NOT EXISTS (SELECT FROM pg_depend WHERE classid = o.class AND objid = id AND deptype = 'e')
  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = owner AND deptype = 'e')
ORDER BY id NULLS FIRST, namespace, name, noun, detail
