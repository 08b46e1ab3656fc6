SET sql_mode = 'STRICT_ALL_TABLES';
CREATE TABLE ship (
  id int unsigned NOT NULL AUTO_INCREMENT COMMENT 'Hull''s number', name varchar(40) COLLATE utf8mb4_bin NOT NULL DEFAULT 'it''s \\ é',
  old_name varchar(40) CHARACTER SET latin1 COLLATE latin1_german1_ci, weight decimal(9, 2) DEFAULT 1.5, doubled decimal(10, 2) AS (weight * 2) STORED,
  initial char(1) AS (left(name, 1)) VIRTUAL, secret int INVISIBLE DEFAULT 7, tide enum('low', 'high') DEFAULT 'low', rig set('a', 'b'), code int(5) zerofill,
  seen timestamp(3) NULL DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3), due date DEFAULT (curdate() + INTERVAL 1 DAY), note text, story text, extra json,
  PRIMARY KEY (id), UNIQUE KEY named (name(10), old_name), KEY by_weight (weight DESC, initial) COMMENT 'Heaviest first', KEY by_note (note(20)),
  FULLTEXT KEY words (note), FULLTEXT KEY stories (story), CONSTRAINT light CHECK (weight < 90000)
  ) COMMENT 'What floats' ROW_FORMAT = DYNAMIC STATS_PERSISTENT = 1;
CREATE TABLE berth (id int PRIMARY KEY, place point NOT NULL /*!80003 SRID 0 */, SPATIAL KEY near (place)) CHARSET latin1;
CREATE TABLE `Stay; it's` (
  ship int unsigned, berth int, since datetime NOT NULL, n int NOT NULL, PRIMARY KEY (since, n), KEY by_n (n),
  CONSTRAINT stays_ship FOREIGN KEY (ship) REFERENCES ship (id) ON DELETE CASCADE ON UPDATE SET NULL, FOREIGN KEY (berth) REFERENCES berth (id) ON DELETE RESTRICT);
CREATE TABLE cargo (id int NOT NULL, day date NOT NULL, PRIMARY KEY (id, day)) PARTITION BY RANGE (year(day)) SUBPARTITION BY HASH (id) SUBPARTITIONS 2 (
  PARTITION old VALUES LESS THAN (2020), PARTITION rest VALUES LESS THAN MAXVALUE);
CREATE TABLE audit (what varchar(20), n int);
/*!80016 ALTER TABLE audit ADD CONSTRAINT counted CHECK (n > 0) NOT ENFORCED, ADD KEY by_sum ((n + 1)), ADD KEY hidden (what) INVISIBLE */ /*M! DO 0 */;
/*M! CREATE SEQUENCE ticket START WITH 100 INCREMENT BY 5 NOCACHE */ /*!80000 DO 0 */;
/*M! ALTER TABLE audit ALTER n SET DEFAULT nextval(ticket) */ /*!80000 DO 0 */;
INSERT INTO ship (name, weight, note, extra) VALUES ('Ada', 5, 'fast', '{"a": 1}'), ('Bo', 800, NULL, NULL), ('Gone', 1, NULL, NULL);
DELETE FROM ship WHERE name = 'Gone';
INSERT INTO berth VALUES (1, point(1, 2));
INSERT INTO `Stay; it's` VALUES (1, 1, '2020-01-01', 1);
INSERT INTO cargo VALUES (1, '2019-01-01'), (2, '2021-01-01');
INSERT INTO audit (what) VALUES ('before');
CREATE FUNCTION twice(n decimal(9, 2)) RETURNS decimal(10, 2) DETERMINISTIC COMMENT 'Doubles; nothing more' RETURN n * 2;
CREATE PROCEDURE twice(INOUT n int) SQL SECURITY INVOKER BEGIN /* é */ SET n = n * 2; INSERT INTO audit VALUES ('it''s \\', n); END;
CREATE ALGORITHM = MERGE VIEW weighty AS SELECT id, name, weight FROM ship WHERE weight > 10 WITH LOCAL CHECK OPTION;
CREATE SQL SECURITY INVOKER VIEW above AS SELECT w.name, twice(w.weight) AS doubled, 'é' AS mark, (SELECT count(*) FROM `Stay; it's` s WHERE s.ship = w.id) AS stays FROM weighty w;
CREATE TRIGGER second AFTER INSERT ON ship FOR EACH ROW INSERT INTO audit VALUES ('second', NEW.id);
CREATE TRIGGER zeroth AFTER INSERT ON ship FOR EACH ROW PRECEDES second BEGIN INSERT INTO audit VALUES ('first', NEW.id); END;
SET sql_mode = 'ANSI_QUOTES,PIPES_AS_CONCAT';
CREATE FUNCTION "quoted"(t text) RETURNS text READS SQL DATA RETURN t || (SELECT max("name") FROM "ship");
CREATE EVENT sweep ON SCHEDULE EVERY 1 DAY STARTS '2037-01-01' COMMENT 'ENABLE' DO DELETE FROM audit;
SET sql_mode = 'ANSI_QUOTES,STRICT_ALL_TABLES';
