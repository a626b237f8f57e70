-- The tables behind fraud.yaml, for PostgreSQL. Give Debezium topic.prefix=bank, and skipped.operations=none for truncates.
CREATE TABLE accounts (
  id bigint PRIMARY KEY,
  balance numeric(12, 2),
  opened date,
  country text,
  referrer_id bigint,
  is_fraud boolean
);
CREATE TABLE merchants (id bigint PRIMARY KEY, name text, sector text);
CREATE TABLE logins (account_id bigint, device text, PRIMARY KEY (account_id, device));
CREATE TABLE payments (id bigint PRIMARY KEY, account_id bigint NOT NULL, merchant_id bigint NOT NULL, paid_at timestamp);
