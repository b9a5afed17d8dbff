package journal

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
)

const (
	// commonAbove is how many events a term may be in and still score. BM25 reads
	// every event that has a term, and a common one would add next to nothing.
	commonAbove = 1000
	// mostTerms bounds the work of one query.
	mostTerms = 48
	// rerankPool is how many of the best hits a semantic search reorders.
	rerankPool = 50
)

// Query asks for events. Its Text is plain text, in which nothing is an operator.
type Query struct {
	Scope
	Text          string
	Offset, Limit int
	Semantic      bool
}

// Found is a page of hits, best first.
type Found struct {
	Events  []Event
	Partial bool // no event has all the words, so these have some
	More    bool
}

// Search returns the events that have all of the query's words or, if there are none, some of them.
func (s Store) Search(ctx context.Context, query Query) (found Found, err error) {
	sought, cut := parseQuery(query.Text)
	if cut {
		s.warn("Only the first %d words of the query were looked for.", mostTerms)
	}
	if query.Session != "" {
		if _, err := s.describe(query.Session); err != nil {
			return found, err
		}
	}
	if _, err := os.Lstat(s.Dir()); errors.Is(err, fs.ErrNotExist) || len(sought.terms) == 0 {
		return found, nil
	}
	start := min(max(query.Offset, 0), mostEvents)
	end := start + min(max(query.Limit, 1), mostEvents)
	err = s.withIndex(ctx, false, func(tx *sql.Tx) error {
		ids, partial, err := sought.rank(ctx, tx, query.Scope, max(end+1, commonAbove))
		if err != nil {
			return err
		}
		found.Partial, found.More = partial && len(ids) > 0, len(ids) > end
		if query.Semantic {
			if err := s.rerank(ctx, tx, ids[:min(len(ids), rerankPool)], sought.terms); err != nil {
				return err
			}
		}
		found.Events, err = s.load(ctx, tx, ids[min(start, len(ids)):min(end, len(ids))])
		return err
	})
	return found, err
}

// sought is a query in the index's terms, which hold no quotation mark.
type sought struct {
	phrases []string // one for each word, its terms in a row
	terms   []string
}

func parseQuery(text string) (q sought, cut bool) {
	room := mostTerms
	for _, w := range words(text) {
		terms := w.terms()
		if slices.Contains(q.phrases, strings.Join(terms, " ")) {
			continue
		}
		if cut = len(terms) > room; cut {
			terms = terms[:room]
		}
		if room -= len(terms); len(terms) > 0 {
			q.phrases, q.terms = append(q.phrases, strings.Join(terms, " ")), append(q.terms, terms...)
		}
		if cut {
			break
		}
	}
	slices.Sort(q.terms)
	q.terms = slices.Compact(q.terms)
	return q, cut
}

// match joins phrases with an operator into an FTS5 query that stays within scope.
func (scope Scope) match(operator string, phrases ...string) string {
	query := `("` + strings.Join(phrases, `" `+operator+` "`) + `")`
	if scope.Session != "" {
		query += " AND " + tag("session", scope.Session)
	} else if scope.Project != "" {
		query += " AND " + tag("project", nameKey(scope.Project))
	}
	if scope.Role != "" {
		query += " AND " + tag("role", nameKey(scope.Role))
	}
	return query
}

// rank returns ids by score, and newest first among equals.
func (q sought) rank(ctx context.Context, tx *sql.Tx, scope Scope, most int) (ids []int64, partial bool, err error) {
	scores, err := q.scores(ctx, tx, scope)
	if err != nil {
		return nil, false, err
	}
	ids, err = newestIDs(ctx, tx, scope.match("AND", q.phrases...), most)
	if partial = len(ids) == 0; partial && err == nil {
		if ids = slices.Collect(maps.Keys(scores)); len(ids) == 0 {
			ids, err = newestIDs(ctx, tx, scope.match("OR", q.terms...), most)
		}
	}
	slices.SortFunc(ids, func(a, b int64) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(b, a)) })
	return ids, partial, err
}

func newestIDs(ctx context.Context, tx *sql.Tx, match string, most int) (ids []int64, err error) {
	var id int64
	err = each(ctx, tx, `SELECT rowid FROM terms WHERE terms MATCH ? ORDER BY rowid DESC LIMIT ?`,
		[]any{match, most}, []any{&id}, func() { ids = append(ids, id) })
	return ids, err
}

// scores returns the BM25 score of each event in scope that has one of the query's rarest terms.
func (q sought) scores(ctx context.Context, tx *sql.Tx, scope Scope) (map[int64]float64, error) {
	counts := make(map[string]int, len(q.terms))
	for _, term := range q.terms {
		var count int
		row := tx.QueryRowContext(ctx, `SELECT count(*) FROM (SELECT 1 FROM terms WHERE terms MATCH ? LIMIT ?)`,
			Scope{}.match("", term), commonAbove+1)
		if err := row.Scan(&count); err != nil {
			return nil, err
		}
		counts[term] = count
	}
	var rare []string
	room := 2 * commonAbove
	for _, term := range slices.SortedStableFunc(slices.Values(q.terms), func(a, b string) int { return counts[a] - counts[b] }) {
		if room -= counts[term]; room >= 0 && counts[term] > 0 && counts[term] <= commonAbove {
			rare = append(rare, term)
		}
	}
	scores := map[int64]float64{}
	if len(rare) == 0 {
		return scores, nil
	}
	var id int64
	var score float64
	err := each(ctx, tx, `SELECT rowid, -bm25(terms) FROM terms WHERE terms MATCH ?`,
		[]any{Scope{}.match("OR", rare...)}, []any{&id, &score}, func() { scores[id] = score })
	if err != nil || scope == (Scope{}) {
		return scores, err
	}
	// The scope comes afterwards, as bm25 would count the events of each tag.
	inScope, err := newestIDs(ctx, tx, scope.match("OR", rare...), len(scores))
	kept := make(map[int64]float64, len(inScope))
	for _, id := range inScope {
		kept[id] = scores[id]
	}
	return kept, err
}

// rerank orders ids by how many of the terms each event has, then by how few others. Ties keep the plain ranking.
func (s Store) rerank(ctx context.Context, tx *sql.Tx, ids []int64, terms []string) error {
	events, err := s.load(ctx, tx, ids)
	if err != nil {
		return err
	}
	overlap := make(map[int64]float64, len(ids))
	for i, event := range events {
		own := indexTerms(event.content())
		slices.Sort(own)
		own = slices.Compact(own)
		var shared float64
		for _, term := range terms {
			if _, ok := slices.BinarySearch(own, term); ok {
				shared++
			}
		}
		overlap[ids[i]] = shared + shared/(float64(len(own)+len(terms))-shared)
	}
	slices.SortStableFunc(ids, func(a, b int64) int { return cmp.Compare(overlap[b], overlap[a]) })
	return nil
}

// load reads events from their files.
func (s Store) load(ctx context.Context, tx *sql.Tx, ids []int64) ([]Event, error) {
	events := make([]Event, len(ids))
	for i, id := range ids {
		var session string
		var start, length int64
		err := tx.QueryRowContext(ctx, `SELECT session, start, length FROM lines WHERE id = ?`, id).Scan(&session, &start, &length)
		if err == nil {
			events[i], err = s.eventAt(session, start, length)
		}
		if err != nil {
			return nil, err
		}
	}
	return events, nil
}

func (s Store) eventAt(session string, start, length int64) (Event, error) {
	f, err := s.open(session, os.O_RDONLY)
	if err != nil {
		return Event{}, err
	}
	defer f.Close()
	if length < 0 || length > f.size {
		return Event{}, errStale
	}
	line := make([]byte, length)
	if _, err := f.ReadAt(line, start); err != nil {
		return Event{}, err
	}
	if event, ok := decode(session, line); ok {
		return event, nil
	}
	return Event{}, errStale
}
