package plugin

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
)

func TestSharedPeersArriveAsIfEachWereSentAnew(t *testing.T) {
	sent := Subject{Links: make([]Link, manyLinks)}
	for n := range sent.Links {
		sent.Links[n] = Link{Properties: Values{"n": int64(n / 2)}, Peer: Node{
			ID: fmt.Sprint("db_", n), Properties: Values{"password": "hunter2"}, Attributes: Values{"ip": fmt.Sprint("10.0.0.", n)},
		}}
	}
	var host, served peerCache
	cross := func() *Subject {
		t.Helper()
		out, in := encoder{peers: &host}, decoder{peers: &served}
		got := in.subject(proto.CloneOf(out.subject(&sent)))
		if out.err != nil || in.err != nil || !reflect.DeepEqual(got.Links, sent.Links) || !slices.Equal(got.Secrets, sent.Secrets) {
			t.Fatalf("got %+v, %v, %v\nwant %+v", got, out.err, in.err, sent)
		}
		return got
	}
	if first, second := cross(), cross(); !jsontree.Identical(first.Links[3].Peer.Attributes, second.Links[3].Peer.Attributes) {
		t.Error("an unchanged peer was decoded again")
	}
	for _, change := range []func(){
		func() { sent.Links[3].Peer.Attributes = Values{"ip": nil} },
		func() { sent.Links[3].Peer.Attributes = Values{"ip": Unknown{}} },
		func() { sent.Links[3].Peer.Attributes = nil },
		func() { sent.Secrets = []string{"hunter2"} },
		func() { sent.Secrets = nil },
	} {
		change()
		cross()
		cross()
	}
}
