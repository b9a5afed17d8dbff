package queue

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/batch/record"
	"github.com/skiff/skiff/cmd/internal/batch/runner"
)

// lonely is how long a run waits for its first result before it says why it may be waiting.
const lonely = 15 * time.Second

// Run is one skiff fetch or crawl: its jobs, and the results that come back to it alone.
type Run struct {
	queue   *Queue
	id      string
	jobs    atomic.Int64 // so far. A URL may be asked for twice, and the server drops a repeated id
	waiting sync.Map     // from a job's id to its chan resultMessage

	stop  context.CancelFunc
	ended chan struct{}
	err   error // why results have stopped; set before ended closes
}

// Start begins gathering results.
func (q *Queue) Start(ctx context.Context) (*Run, error) {
	r := &Run{queue: q, id: rand.Text(), ended: make(chan struct{})}
	results, err := q.results.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
		Durable: r.id, FilterSubject: resultSubject + r.id, AckWait: ackWait, InactiveThreshold: 2 * outage,
	})
	if err != nil {
		return nil, unusable(err)
	}
	ctx, r.stop = context.WithCancel(ctx)
	go func() {
		defer close(r.ended)
		r.err = r.gather(ctx, results)
	}()
	return r, nil
}

func (r *Run) gather(ctx context.Context, results jetstream.Consumer) error {
	hint := time.AfterFunc(lonely, func() { r.queue.log.Warn("no result yet; is a skiff worker running on this queue?") })
	defer hint.Stop()
	for {
		message, err := r.queue.next(ctx, results)
		if err != nil {
			return err
		}
		hint.Stop()
		var result resultMessage
		_ = json.Unmarshal(message.Data(), &result) // nobody waits for what has no id
		waiter, _ := r.waiting.LoadAndDelete(result.ID)
		if arrived, wanted := waiter.(chan resultMessage); wanted {
			arrived <- result
		}
		_ = message.Ack() // if it comes again, nobody is waiting
	}
}

// Visit puts a job on the queue and waits for its record.
func (r *Run) Visit(ctx context.Context, job runner.Job) (record.Record, error) {
	id := digest(fmt.Sprint(r.id, "/", r.jobs.Add(1)))
	data, err := json.Marshal(jobMessage{version, id, job})
	if err != nil {
		return record.Record{}, err
	}
	if !r.queue.fits(data) {
		return record.Failure(job.URL, fault.New(fault.InvalidArgument, "the URL is too long for a message on this queue").
			Then("Fetch it without --queue.")), nil
	}
	arrived := make(chan resultMessage, 1)
	r.waiting.Store(id, arrived)
	defer r.waiting.Delete(id)
	if err := r.queue.publish(ctx, jobSubject+r.id, id, data); err != nil {
		return record.Record{}, err
	}
	select {
	case result := <-arrived:
		found, err := r.open(ctx, result)
		if err == nil && found.OK && job.Links && found.Trace.Links == nil {
			err = fault.New(fault.Unsupported, "a worker is too old to report links").Then(sameVersion)
		}
		return found, err
	case <-r.ended:
		return record.Record{}, r.err
	case <-ctx.Done():
		return record.Record{}, ctx.Err()
	}
}

func (r *Run) open(ctx context.Context, result resultMessage) (record.Record, error) {
	if err := checkVersion(result.Version); err != nil {
		return record.Record{}, err
	}
	line := result.Record
	if result.Object != "" {
		err := r.queue.persist(ctx, func(ctx context.Context) (err error) {
			ctx, cancel := context.WithTimeout(ctx, transferWait(result.Size))
			defer cancel()
			line, err = r.queue.large.GetBytes(ctx, result.Object)
			return err
		})
		if err != nil {
			return record.Record{}, err
		}
		_ = r.queue.large.Delete(ctx, result.Object) // or it expires
	}
	found, err := record.Decode(line)
	if err != nil {
		return found, fault.New(fault.Unsupported, "a worker's result %v", err).Then(sameVersion)
	}
	return found, nil
}

// Close withdraws the jobs that are left. What it cannot remove expires.
func (r *Run) Close() {
	r.stop()
	ctx, cancel := context.WithTimeout(context.Background(), requestWait)
	defer cancel()
	_ = r.queue.jobs.Purge(ctx, jetstream.WithPurgeSubject(jobSubject+r.id))
	_ = r.queue.results.DeleteConsumer(ctx, r.id)
	_ = r.queue.results.Purge(ctx, jetstream.WithPurgeSubject(resultSubject+r.id))
}
