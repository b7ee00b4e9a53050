-- Every dataset, job, model and sample, as the document that the API shows. Ids sort by age.
-- An item may outlive the dataset or model that it names, so those columns are not foreign keys.
CREATE TABLE items (
    id TEXT PRIMARY KEY NOT NULL,
    document TEXT NOT NULL,
    kind TEXT AS (substr(id, 1, instr(id, '_') - 1)) STORED,
    status TEXT AS (json_extract(document, '$.status')) STORED,
    dataset_id TEXT AS (json_extract(document, '$.dataset_id')) STORED,
    model_id TEXT AS (json_extract(document, '$.model_id')) STORED
);
CREATE INDEX items_by_kind ON items (kind, id);
CREATE INDEX items_by_status ON items (status, id) WHERE status IS NOT NULL;
CREATE INDEX items_by_dataset ON items (dataset_id);
CREATE INDEX items_by_model ON items (model_id);

-- Written by the triggers below, so that a job and its history cannot disagree.
CREATE TABLE job_events (
    job_id TEXT NOT NULL REFERENCES items (id) ON DELETE CASCADE,
    sequence INTEGER NOT NULL,
    type TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (job_id, sequence)
);

CREATE TRIGGER job_created AFTER INSERT ON items WHEN NEW.kind = 'job' BEGIN
    INSERT INTO job_events VALUES (NEW.id, 1, 'status', NEW.document);
END;

CREATE TRIGGER job_changed AFTER UPDATE ON items WHEN NEW.kind = 'job' BEGIN
    INSERT INTO job_events VALUES (
        NEW.id,
        (SELECT max(sequence) + 1 FROM job_events WHERE job_id = NEW.id),
        iif(NEW.status = OLD.status, 'progress', 'status'),
        iif(NEW.status = OLD.status, json_extract(NEW.document, '$.last_progress'), NEW.document)
    );
END;

-- A request that made an item is answered again with that item; any other, with `answer`.
CREATE TABLE idempotency_keys (
    key TEXT PRIMARY KEY NOT NULL,
    fingerprint TEXT NOT NULL,
    item_id TEXT,
    answer TEXT,
    created_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX idempotency_keys_by_age ON idempotency_keys (created_at);
