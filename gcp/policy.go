package gcp

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/pause"
	"github.com/gcp-provision/gcp-provision/internal/policy"
)

// conflictPatience outlasts a burst of other writers, such as Google's own agents.
const conflictPatience = 5 * time.Minute

// policyProtocol is that of the IAM policy at a resource's ref and [policy.Suffix]. A request's body lists
// grants to add and to remove. It is merged into the policy under the etag, so it can be repeated.
type policyProtocol struct {
	restProtocol
	queues sync.Map // by path
}

// policyQueue holds the changes that wait while a policy is being written.
type policyQueue struct {
	sync.Mutex
	waiting []*entry
	served  bool
}

func methodsOf(path string) (*policy.Methods, error) {
	resource := strings.TrimSuffix(path, policy.Suffix)
	if methods := policy.MethodsOf(resource); methods != nil {
		return methods, nil
	}
	return nil, fmt.Errorf("%s has no IAM policy", resource)
}

func (p *policyProtocol) read(ctx context.Context, path string) (object, error) {
	methods, err := methodsOf(path)
	if err != nil {
		return nil, err
	}
	request := Request{Method: methods.Get.HTTPMethod, Path: methods.GetPath}
	if methods.Get.Request != "" {
		request.Body = object{"options": object{"requestedPolicyVersion": policy.Version}}
	}
	for name := range methods.Get.Query() {
		if strings.HasSuffix(name, "equestedPolicyVersion") {
			request.Query = map[string]string{name: strconv.Itoa(policy.Version)}
		}
	}
	found, _, err := p.client.call(ctx, p, request)
	return found, err
}

func (p *policyProtocol) send(ctx context.Context, request Request) (object, error) {
	stored, _ := p.queues.LoadOrStore(request.Path, &policyQueue{})
	queue, mine := stored.(*policyQueue), &entry{change: request.Body, done: make(chan error, 1)}
	queue.Lock()
	if queue.waiting = append(queue.waiting, mine); !queue.served {
		queue.served = true
		go p.serve(context.WithoutCancel(ctx), request.Path, queue) // it serves others too
	}
	queue.Unlock()
	select {
	case err := <-mine.done:
		return nil, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (p *policyProtocol) serve(ctx context.Context, path string, queue *policyQueue) {
	for {
		_ = pause.For(ctx, linger) // the context never ends
		queue.Lock()
		entries := queue.waiting
		queue.waiting, queue.served = nil, len(entries) > 0
		queue.Unlock()
		if len(entries) == 0 {
			return
		}
		p.write(ctx, path, entries)
	}
}

// write makes one change of the entries. A refused one is halved until each bad entry fails alone.
func (p *policyProtocol) write(ctx context.Context, path string, entries []*entry) {
	var err error
	pause.Retry(ctx, pause.Backoff{}, func() time.Duration {
		if err = p.merge(ctx, path, entries); errors.Is(err, ErrStale) || errors.Is(err, ErrBusy) || errors.Is(err, ErrExists) {
			return conflictPatience
		}
		return 0
	})
	if half := len(entries) / 2; half > 0 && errors.Is(err, ErrRejected) {
		p.write(ctx, path, entries[:half])
		p.write(ctx, path, entries[half:])
		return
	}
	for _, each := range entries {
		each.done <- err
	}
}

func (p *policyProtocol) merge(ctx context.Context, path string, entries []*entry) error {
	present, err := p.read(ctx, path)
	if err != nil {
		return err
	}
	grants, changed := policy.Grants(present), false
	for _, each := range entries {
		kept := policy.Without(grants, objectsIn(each.change["remove"]))
		added := policy.Without(objectsIn(each.change["add"]), kept)
		grants, changed = append(kept, added...), changed || len(kept) < len(grants) || len(added) > 0
	}
	methods, err := methodsOf(path)
	if err != nil || !changed {
		return err
	}
	request := Request{Method: methods.Set.HTTPMethod, Path: methods.SetPath, Body: policy.With(present, grants)}
	if apispec.Fields(methods.Set.Request)["policy"].Type != "" {
		request.Body = object{"policy": request.Body}
	}
	_, _, err = p.client.call(ctx, p, request)
	return err
}
