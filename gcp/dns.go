package gcp

import (
	"context"
	"net/http"
	"net/url"
	"sync"

	"google.golang.org/api/googleapi"

	"github.com/gcp-provision/gcp-provision/internal/pause"
)

// dnsProtocol is Cloud DNS's. Record sets change through a zone's changes, which
// are polled. Of the calls on a zone itself, only a patch has an operation.
type dnsProtocol struct {
	client *Client
	base   string
	reads  byPath[bulkReads]

	mutex    sync.Mutex
	batchers map[Ref]*batcher // by zone
}

func (p *dnsProtocol) url(path string) (*url.URL, error)   { return under(p.base, path) }
func (*dnsProtocol) classify(reply *googleapi.Error) Cause { return classifyReply(reply) }

// A repeat is refused if the first one landed, as a change names what it deletes.
func (*dnsProtocol) repeatable(Request) bool { return true }

func (*dnsProtocol) find(context.Context, Request) (object, bool, error) { return nil, false, nil }

func (*dnsProtocol) items(list string, page object) []object { return itemsOf(list, page) }

func (p *dnsProtocol) send(ctx context.Context, request Request) (object, error) {
	if zone, method := cutLast(request.Path, "/"); Ref(zone).isDNS() && method == "changes" {
		return p.batcherOf(Ref(zone)).submit(ctx, request.Body)
	}
	reply, _, err := p.client.call(ctx, p, request)
	if err != nil || request.Method != http.MethodPatch || Ref(request.Path).Collection() != "managedZones" {
		return reply, err
	}
	return reply, p.await(ctx, "DNS operation", Request{Path: request.Path + "/operations/"}, reply)
}

// await polls a change or an operation, which is in the collection that poll names.
func (p *dnsProtocol) await(ctx context.Context, what string, poll Request, reply object) error {
	id := textIn(reply, "id")
	poll.Method, poll.Path = http.MethodGet, poll.Path+id
	for polls := new(pause.Poller); reply["status"] != "done"; {
		err := polls.Pause(ctx)
		if err == nil {
			reply, _, err = p.client.call(ctx, p, poll)
		}
		if err != nil {
			return unanswered(what+" "+id, err)
		}
	}
	return nil
}
