// Package queue spreads jobs over workers through NATS JetStream.
//
// A job stays on a work queue until a worker has stored its result, so the
// death of a worker or a restart of the server only repeats work. JetStream
// drops a repeated job or result by its message id.
package queue

import (
	"context"
	"errors"
	"log/slog"
	"net/url"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/crawl/polite"
)

const (
	jobStream     = "SKIFF_JOBS"
	resultStream  = "SKIFF_RESULTS"
	largeBucket   = "SKIFF_LARGE"
	paceBucket    = "SKIFF_PACE"
	workersName   = "workers"
	jobSubject    = "skiff.job."    // and the run
	resultSubject = "skiff.result." // and the run

	// ackWait is how long a silent worker keeps its job.
	ackWait = 10 * time.Second
	// keep is how long the server holds what a killed run left behind.
	keep        = 24 * time.Hour
	dedupWindow = 10 * time.Minute
	// pullWait bounds one request for a message, which a restarting server forgets.
	pullWait    = 2 * time.Second
	requestWait = 5 * time.Second
	retryPause  = 250 * time.Millisecond
	// outage is how long the server may be away before skiff gives up.
	outage = 5 * time.Minute
)

// Queue is a connection to the server.
type Queue struct {
	conn          *nats.Conn
	js            jetstream.JetStream
	jobs, results jetstream.Stream
	workers       jetstream.Consumer
	large         jetstream.ObjectStore
	pace          jetstream.KeyValue
	log           *slog.Logger
}

// Connect reaches the server at address, and creates skiff's streams unless they are there.
func Connect(ctx context.Context, address string, log *slog.Logger) (*Queue, error) {
	conn, err := nats.Connect(address, nats.Name("skiff"),
		nats.ReconnectWait(retryPause), nats.MaxReconnects(int(outage/retryPause)),
		nats.ReconnectBufSize(-1), // a turn claimed during an outage must not count after it
		nats.ReconnectHandler(func(*nats.Conn) { log.Info("the queue is back") }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			log.Warn("the queue reports an error", "cause", err)
		}),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			if err != nil {
				log.Warn("lost the queue; reconnecting", "cause", err)
			}
		}))
	if err != nil {
		return nil, unusable(err)
	}
	q := &Queue{conn: conn, log: log}
	if q.js, err = jetstream.New(conn); err == nil {
		// Processes that start together race to create the same streams.
		for range 4 {
			if err = q.declare(ctx); err == nil || await.Sleep(ctx, retryPause) != nil {
				break
			}
		}
	}
	if err != nil {
		conn.Close()
		return nil, unusable(err)
	}
	return q, nil
}

// declare leaves alone whatever exists, so an operator may add replicas or limits.
func (q *Queue) declare(ctx context.Context) (err error) {
	if q.jobs, err = q.workQueue(ctx, jobStream, jobSubject); err != nil {
		return err
	}
	if q.results, err = q.workQueue(ctx, resultStream, resultSubject); err != nil {
		return err
	}
	if q.workers, err = q.jobs.Consumer(ctx, workersName); errors.Is(err, jetstream.ErrConsumerNotFound) {
		q.workers, err = q.jobs.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
			Durable: workersName, AckWait: ackWait, MaxAckPending: -1, MaxWaiting: 1 << 16,
		})
	}
	if err != nil {
		return err
	}
	if q.large, err = q.js.ObjectStore(ctx, largeBucket); errors.Is(err, jetstream.ErrBucketNotFound) {
		q.large, err = q.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: largeBucket, TTL: keep})
	}
	if err != nil {
		return err
	}
	if q.pace, err = q.js.KeyValue(ctx, paceBucket); errors.Is(err, jetstream.ErrBucketNotFound) {
		q.pace, err = q.js.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: paceBucket, TTL: polite.MaxHold})
	}
	return err
}

func (q *Queue) workQueue(ctx context.Context, name, subject string) (jetstream.Stream, error) {
	stream, err := q.js.Stream(ctx, name)
	if !errors.Is(err, jetstream.ErrStreamNotFound) {
		return stream, err
	}
	return q.js.CreateStream(ctx, jetstream.StreamConfig{
		Name: name, Subjects: []string{subject + "*"},
		Retention: jetstream.WorkQueuePolicy, MaxAge: keep, Duplicates: dedupWindow,
	})
}

// Close sends what is pending and disconnects.
func (q *Queue) Close() {
	if q.conn.IsConnected() {
		_ = q.conn.FlushTimeout(time.Second) // whatever is lost is redelivered
	}
	q.conn.Close()
}

// persist repeats a request that is safe to repeat until it succeeds or the outage has lasted too long.
func (q *Queue) persist(ctx context.Context, request func(context.Context) error) error {
	for began := time.Now(); ; {
		err := request(ctx)
		switch {
		case err == nil:
			return nil
		case await.Sleep(ctx, retryPause) != nil:
			return ctx.Err()
		case q.conn.IsClosed(), time.Since(began) > outage:
			return unusable(err)
		}
	}
}

func (q *Queue) publish(ctx context.Context, subject, id string, data []byte) error {
	return q.persist(ctx, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, requestWait)
		defer cancel()
		_, err := q.js.Publish(ctx, subject, data, jetstream.WithMsgID(id))
		return err
	})
}

// next waits for a message. It fails if the consumer has gone, as when the server came back without its store.
func (q *Queue) next(ctx context.Context, from jetstream.Consumer) (jetstream.Msg, error) {
	for ctx.Err() == nil {
		message, err := from.Next(jetstream.FetchMaxWait(pullWait))
		if err == nil {
			return message, nil
		}
		if !errors.Is(err, nats.ErrTimeout) {
			_ = await.Sleep(ctx, retryPause) // the loop sees to ctx
		}
		// Asking the stream, since Info on a consumer is not safe beside its other users.
		_, err = q.js.Consumer(ctx, from.CachedInfo().Stream, from.CachedInfo().Name)
		if q.conn.IsClosed() || errors.Is(err, jetstream.ErrConsumerNotFound) || errors.Is(err, jetstream.ErrStreamNotFound) {
			return nil, unusable(err)
		}
	}
	return nil, ctx.Err()
}

// fits reports whether data can travel as one message, with room for its headers.
func (q *Queue) fits(data []byte) bool { return int64(len(data)) <= q.conn.MaxPayload()-512 }

// unusable does not name the address, which may hold a password.
func unusable(err error) error {
	if bad, ok := errors.AsType[*url.Error](err); ok {
		err = bad.Err
	}
	return fault.New(fault.Unsupported, "the queue cannot be used: %v", err).
		Then("Check that --queue names a running server with JetStream on, as from nats-server -js -sd DIR, and run again.").Because(err)
}
