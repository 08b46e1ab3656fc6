-- For both engines: {counter} and {moment} stand for each one's own words.
CREATE TABLE customers (
  id int {counter} PRIMARY KEY,
  email varchar(120) NOT NULL UNIQUE,
  name varchar(80) NOT NULL,
  country char(2) NOT NULL,
  newsletter boolean NOT NULL DEFAULT false,
  joined_on date NOT NULL
);
CREATE TABLE products (
  id int {counter} PRIMARY KEY,
  title varchar(120) NOT NULL,
  price decimal(10, 2) NOT NULL,
  stock int NOT NULL DEFAULT 0,
  kilograms double precision,
  attributes json NOT NULL
);
CREATE TABLE orders (
  id bigint {counter} PRIMARY KEY,
  customer_id int NOT NULL,
  status varchar(12) NOT NULL DEFAULT 'new',
  placed_at {moment} NOT NULL,
  note text,
  CONSTRAINT orders_customer FOREIGN KEY (customer_id) REFERENCES customers (id)
);
CREATE INDEX orders_by_time ON orders (placed_at);
CREATE TABLE order_lines (
  order_id bigint NOT NULL,
  line smallint NOT NULL,
  product_id int NOT NULL,
  quantity smallint NOT NULL,
  PRIMARY KEY (order_id, line),
  CONSTRAINT order_lines_order FOREIGN KEY (order_id) REFERENCES orders (id),
  CONSTRAINT order_lines_product FOREIGN KEY (product_id) REFERENCES products (id)
);
-- A table with no key.
CREATE TABLE page_views (
  product_id int NOT NULL,
  viewed_at {moment} NOT NULL,
  referrer varchar(40)
);
