package queue

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cmd/internal/batch/record"
	"github.com/skiff/skiff/cmd/internal/batch/runner"
)

const maxChunk = 128 << 10

// Visit does a job, or says how long until it can be done. After an error, the job is another worker's.
type Visit func(context.Context, runner.Job) (r record.Record, wait time.Duration, err error)

// Work does jobs, up to width at once, until ctx ends or visit fails.
func (q *Queue) Work(ctx context.Context, width int, visit Visit) error {
	group, ctx := errgroup.WithContext(ctx)
	for range width {
		group.Go(func() error {
			for {
				message, err := q.next(ctx, q.workers)
				if err != nil {
					return err
				}
				if err := q.do(ctx, message, visit); err != nil {
					_ = message.Nak() // sooner than the redelivery that would come anyway
					return err
				}
			}
		})
	}
	return group.Wait()
}

// do ignores the errors of acknowledgements: a lost one only repeats the job.
func (q *Queue) do(ctx context.Context, message jetstream.Msg, visit Visit) error {
	var job jobMessage
	err := json.Unmarshal(message.Data(), &job)
	if job.ID == "" || err != nil && job.Version == version {
		q.log.Warn("dropped a message that is not a job", "subject", message.Subject())
		_ = message.Term()
		return nil
	}
	release := hold(ctx, message)
	defer release()

	var r record.Record
	var wait time.Duration
	if err := checkVersion(job.Version); err != nil {
		r = record.Failure(job.URL, err)
	} else if r, wait, err = visit(ctx, job.Job); err != nil {
		return err
	}
	if wait > 0 {
		release()
		_ = message.NakWithDelay(wait) // meanwhile, this tab serves other hosts
		return nil
	}
	if err := q.answer(ctx, strings.TrimPrefix(message.Subject(), jobSubject), job.ID, r); err != nil {
		return err
	}
	_ = message.Ack()
	return nil
}

// hold tells the server that the job is in hand, until it is released.
func hold(ctx context.Context, message jetstream.Msg) (release func()) {
	ctx, release = context.WithCancel(ctx)
	go func() {
		for await.Sleep(ctx, ackWait/4) == nil {
			_ = message.InProgress()
		}
	}()
	return release
}

func (q *Queue) answer(ctx context.Context, run, id string, r record.Record) error {
	line, err := r.Encode()
	if err != nil {
		return err
	}
	data, err := json.Marshal(resultMessage{Version: version, ID: id, Record: line})
	if err == nil && !q.fits(data) {
		var name string
		err = q.persist(ctx, func(ctx context.Context) error {
			name = id + "-" + rand.Text() // another try at this job must not overwrite it
			options := &jetstream.ObjectMetaOptions{ChunkSize: uint32(min(q.conn.MaxPayload()/2, maxChunk))}
			ctx, cancel := context.WithTimeout(ctx, transferWait(len(line)))
			defer cancel()
			_, err := q.large.Put(ctx, jetstream.ObjectMeta{Name: name, Opts: options}, bytes.NewReader(line))
			return err
		})
		if err == nil {
			data, err = json.Marshal(resultMessage{Version: version, ID: id, Object: name, Size: len(line)})
		}
	}
	if err != nil {
		return err
	}
	return q.publish(ctx, resultSubject+run, id, data)
}

// transferWait allows for a link of 1 Mbit/s.
func transferWait(size int) time.Duration { return requestWait + time.Duration(size>>17)*time.Second }
