package plugin

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/plugin/pluginpb"
)

// When each instance of a node is linked to all of another's, every call carries the same
// peers. This file has each of those encoded and decoded once, and such calls sent a few at a time.

const (
	// manyLinks is how many make a subject wide.
	manyLinks = 16
	// mostPeers is twice what the engine's limit on dependencies leaves to two nodes of one size.
	mostPeers = 2000

	wideInTransit = 4
	// receiptPatience is for a plugin that sends no receipt.
	receiptPatience = 200 * time.Millisecond
)

// peerCache holds the last form in which each peer crossed the wire.
type peerCache struct {
	mutex sync.Mutex
	byID  map[string]*cachedPeer
}

type cachedPeer struct {
	sync.Mutex
	properties, attributes cachedValues
}

type cachedValues struct {
	values Values
	wire   *pluginpb.Value
	// marked names the secrets that the encoder looked for, and found holds those that the decoder met.
	marked string
	found  []string
}

// lock returns a peer's entry, which the caller must unlock.
func (c *peerCache) lock(id string) *cachedPeer {
	c.mutex.Lock()
	if c.byID == nil || len(c.byID) > mostPeers {
		c.byID = map[string]*cachedPeer{}
	}
	if c.byID[id] == nil {
		c.byID[id] = &cachedPeer{}
	}
	peer := c.byID[id]
	c.mutex.Unlock()
	peer.Lock()
	return peer
}

// links encodes a subject's links, or its incoming ones.
func (e *encoder) links(links []Link) []*pluginpb.Link {
	if e.peers == nil || len(links) < manyLinks {
		return convertEach(links, e.link)
	}
	marked := strings.Join(slices.Sorted(slices.Values(e.secrets)), "\x00")
	encode := func(last *cachedValues, values Values) *pluginpb.Value {
		if !jsontree.Identical(last.values, values) || last.marked != marked {
			wire := e.values(values)
			if e.err != nil {
				return nil
			}
			*last = cachedValues{values: values, wire: wire, marked: marked}
		}
		return last.wire
	}
	var previous cachedValues
	return convertEach(links, func(l Link) *pluginpb.Link {
		own, peer := l.Properties, l.Peer
		l.Properties, l.Peer.Properties, l.Peer.Attributes = nil, nil, nil
		wire, last := e.link(l), e.peers.lock(peer.ID)
		defer last.Unlock()
		wire.Properties = encode(&previous, own)
		wire.Peer.Properties, wire.Peer.Attributes = encode(&last.properties, peer.Properties), encode(&last.attributes, peer.Attributes)
		return wire
	})
}

// links is the reverse. It takes the peers' values out of the message.
func (d *decoder) links(links []*pluginpb.Link) []Link {
	if d.peers == nil || len(links) < manyLinks {
		return convertEach(links, d.link)
	}
	decode := func(last *cachedValues, wire *pluginpb.Value) Values {
		if !sameValue(last.wire, wire) {
			var alone decoder
			values := alone.values(wire)
			if alone.err != nil {
				d.err = alone.err
				return nil
			}
			*last = cachedValues{values: values, wire: wire, found: alone.secrets}
		}
		for _, secret := range last.found {
			d.gather(secret)
		}
		return last.values
	}
	return convertEach(links, func(wire *pluginpb.Link) Link {
		peer := wire.GetPeer()
		if peer == nil {
			return d.link(wire)
		}
		properties, attributes := peer.Properties, peer.Attributes
		peer.Properties, peer.Attributes = nil, nil
		l, last := d.link(wire), d.peers.lock(peer.GetId())
		defer last.Unlock()
		l.Peer.Properties, l.Peer.Attributes = decode(&last.properties, properties), decode(&last.attributes, attributes)
		return l
	})
}

// sameValue is proto.Equal, without the cost of its reflection.
func sameValue(a, b *pluginpb.Value) bool {
	samePath := func(a, b *pluginpb.Path) bool { return slices.Equal(a.GetSteps(), b.GetSteps()) }
	return bytes.Equal(a.GetJson(), b.GetJson()) &&
		slices.EqualFunc(a.GetUnknown(), b.GetUnknown(), samePath) && slices.EqualFunc(a.GetSensitive(), b.GetSensitive(), samePath)
}

func isWide(message any) bool {
	request, _ := message.(*pluginpb.InvokeRequest)
	subject := request.GetInvocation().GetSubject()
	return len(subject.GetLinks())+len(subject.GetIncoming()) >= manyLinks
}

// paceWideCalls holds a wide call back until the plugin has received earlier ones. gRPC
// would interleave them all, so that both sides held every one in full at once.
func paceWideCalls() grpc.DialOption {
	inTransit := make(chan struct{}, wideInTransit)
	return grpc.WithChainStreamInterceptor(func(
		ctx context.Context, description *grpc.StreamDesc, conn *grpc.ClientConn, method string, open grpc.Streamer, options ...grpc.CallOption,
	) (grpc.ClientStream, error) {
		stream, err := open(ctx, description, conn, method, options...)
		if err != nil {
			return nil, err
		}
		return pacedStream{stream, inTransit}, nil
	})
}

type pacedStream struct {
	grpc.ClientStream
	inTransit chan struct{}
}

func (s pacedStream) SendMsg(message any) error {
	if !isWide(message) {
		return s.ClientStream.SendMsg(message)
	}
	s.inTransit <- struct{}{}
	release := sync.OnceFunc(func() { <-s.inTransit })
	defer release()
	defer time.AfterFunc(receiptPatience, release).Stop()
	err := s.ClientStream.SendMsg(message)
	if err == nil {
		_, _ = s.Header() // the receipt; a failure also ends the next Recv
	}
	return err
}
