package journal

import (
	"bufio"
	"context"
	"database/sql"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	_ "modernc.org/sqlite" // the driver
)

const (
	indexFile = "index.db"
	// indexVersion changes with the schema, and with how text becomes terms.
	indexVersion = 1
	// A row of terms has the id of its row of lines. Ids rise with time.
	schema = `
		CREATE TABLE files (session TEXT PRIMARY KEY, size INT, modified INT, done INT, checksum INT) WITHOUT ROWID;
		CREATE TABLE lines (id INTEGER PRIMARY KEY, session TEXT, start INT, length INT);
		CREATE VIRTUAL TABLE terms USING fts5(text, content='', tokenize="ascii tokenchars '_'");`
)

var errStale = errors.New("the index does not match the files")

// progress is how much of a file is in the index.
type progress struct {
	size, modified int64 // as last seen
	done           int64
	checksum       uint32 // of the bytes that are done
}

// entry is an event on its way into the index.
type entry struct {
	event         Event // only its place in time
	start, length int64
	terms         string
}

// Reindex builds the index anew, and returns how many events it holds.
func (s Store) Reindex(ctx context.Context) (events int, err error) {
	if err := s.Init(); err != nil {
		return 0, err
	}
	err = s.withIndex(ctx, true, func(tx *sql.Tx) error {
		return tx.QueryRowContext(ctx, `SELECT count(*) FROM lines`).Scan(&events)
	})
	return events, err
}

// withIndex runs use on an index that is level with the files. Whatever goes wrong, it tries once more with a new one.
func (s Store) withIndex(ctx context.Context, anew bool, use func(*sql.Tx) error) error {
	path, err := s.path(indexFile)
	if err != nil {
		return err
	}
	unlock, err := s.lock(ctx, indexFile)
	if err != nil {
		return err
	}
	defer unlock()
	if !anew {
		if err := s.transact(ctx, path, use); err == nil || ctx.Err() != nil {
			return errors.Join(ctx.Err(), err)
		}
	}
	for _, suffix := range []string{"", "-journal", "-wal", "-shm"} {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return s.explain(err)
		}
	}
	return s.explain(s.transact(ctx, path, use))
}

func (s Store) transact(ctx context.Context, path string, use func(*sql.Tx) error) error {
	private, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600) // SQLite would let others read it
	if err != nil {
		return err
	}
	_ = private.Close()
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return err
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := prepareSchema(ctx, tx); err != nil {
		return err
	}
	if err := s.catchUp(ctx, tx); err != nil {
		return err
	}
	if err := use(tx); err != nil {
		return err
	}
	return tx.Commit()
}

func prepareSchema(ctx context.Context, tx *sql.Tx) error {
	var version int
	switch err := tx.QueryRowContext(ctx, `PRAGMA user_version`).Scan(&version); {
	case err != nil || version == indexVersion:
		return err
	case version != 0:
		return errStale
	}
	_, err := tx.ExecContext(ctx, schema+`PRAGMA user_version = `+strconv.Itoa(indexVersion))
	return err
}

// each runs a query, and calls visit after scanning each row into targets.
func each(ctx context.Context, tx *sql.Tx, query string, args, targets []any, visit func()) error {
	rows, err := tx.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}

// catchUp indexes what was appended since the last search, so that an append never has to.
func (s Store) catchUp(ctx context.Context, tx *sql.Tx) error {
	files, err := s.list()
	if err != nil {
		return err
	}
	known, err := readProgress(ctx, tx)
	if err != nil {
		return err
	}
	for session := range known {
		if files[session] == nil {
			return errStale
		}
	}
	var pending []entry
	for session, file := range files {
		info, err := file.Info()
		if err != nil {
			return err
		}
		p := known[session]
		if info.Size() == p.size && info.ModTime().UnixNano() == p.modified {
			continue
		}
		p.size, p.modified = info.Size(), info.ModTime().UnixNano()
		entries, err := s.unindexed(session, &p)
		if err != nil && known[session].done > 0 {
			return err
		} else if err != nil {
			s.skip(err)
			continue
		}
		pending = append(pending, entries...)
		const replace = `REPLACE INTO files VALUES (?, ?, ?, ?, ?)`
		if _, err := tx.ExecContext(ctx, replace, session, p.size, p.modified, p.done, p.checksum); err != nil {
			return err
		}
	}
	slices.SortFunc(pending, func(a, b entry) int { return newestFirst(b.event, a.event) })
	return insert(ctx, tx, pending)
}

func readProgress(ctx context.Context, tx *sql.Tx) (map[string]progress, error) {
	known := map[string]progress{}
	var session string
	var p progress
	return known, each(ctx, tx, `SELECT session, size, modified, done, checksum FROM files`, nil,
		[]any{&session, &p.size, &p.modified, &p.done, &p.checksum}, func() { known[session] = p })
}

// unindexed reads a file from p on, and moves p. It fails if the part before has been edited.
func (s Store) unindexed(session string, p *progress) (entries []entry, err error) {
	f, err := s.open(session, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer s.closeAndReport(f)
	sum := crc32.NewIEEE()
	if _, err := io.CopyN(sum, io.NewSectionReader(f, 0, f.size), p.done); err != nil || sum.Sum32() != p.checksum {
		return nil, errStale
	}
	tags := tag("session", session) + " " + tag("project", nameKey(f.header.Project))
	for lines := bufio.NewReader(io.NewSectionReader(f, p.done, f.size-p.done)); ; {
		line, err := lines.ReadBytes('\n')
		event, ok := f.decode(line)
		switch {
		case errors.Is(err, io.EOF) && !ok: // the rest of it may yet be written
			return entries, nil
		case err != nil && !errors.Is(err, io.EOF):
			return nil, err
		case ok && event.Text != "":
			terms := append(indexTerms(event.content()), tags, tag("role", nameKey(event.Role)))
			head := Event{Session: session, Seq: event.Seq, Time: event.Time}
			entries = append(entries, entry{head, p.done, int64(len(line)), strings.Join(terms, " ")})
		}
		p.done, p.checksum = p.done+int64(len(line)), crc32.Update(p.checksum, crc32.IEEETable, line)
	}
}

// tag returns a term that no text yields. With a scope in terms, a search skips what lies outside it unread.
func tag(kind, value string) string { return "_" + kind + hex.EncodeToString([]byte(value)) }

func insert(ctx context.Context, tx *sql.Tx, entries []entry) error {
	addLine, err := tx.PrepareContext(ctx, `INSERT INTO lines (session, start, length) VALUES (?, ?, ?)`)
	if err != nil {
		return err
	}
	defer addLine.Close()
	addTerms, err := tx.PrepareContext(ctx, `INSERT INTO terms (rowid, text) VALUES (?, ?)`)
	if err != nil {
		return err
	}
	defer addTerms.Close()
	// The driver would start a goroutine for each statement. Cancelling still ends the transaction.
	ctx = context.WithoutCancel(ctx)
	for _, e := range entries {
		line, err := addLine.ExecContext(ctx, e.event.Session, e.start, e.length)
		if err != nil {
			return err
		}
		id, _ := line.LastInsertId() // SQLite always has one
		if _, err := addTerms.ExecContext(ctx, id, e.terms); err != nil {
			return err
		}
	}
	return nil
}
