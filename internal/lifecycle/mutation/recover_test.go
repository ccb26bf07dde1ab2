package mutation_test

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/clouddns"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

const (
	disk   = gcp.Ref("projects/p/zones/z/disks/d")
	zone   = gcp.Ref("projects/p/managedZones/z")
	record = zone + "/rrsets/a.example./A"
)

type object = mutation.Object

// cloud is a client and a host that note what is asked of them, in order.
type cloud struct {
	plugin.Host
	objects map[gcp.Ref]object
	// arrived and outcome are what Outcome says, and answers what each Send does.
	arrived bool
	outcome error
	answers []error
	calls   []string
	sent    []gcp.Request
}

func (c *cloud) Get(_ context.Context, ref gcp.Ref) (object, error) { return c.objects[ref], nil }

func (*cloud) List(context.Context, string) ([]object, error) { return nil, nil }

func (c *cloud) Outcome(context.Context, gcp.Request) (object, bool, error) {
	return nil, c.arrived, c.outcome
}

func (c *cloud) Send(_ context.Context, request gcp.Request) (_ object, err error) {
	c.calls, c.sent = append(c.calls, "send"), append(c.sent, request)
	if len(c.answers) > 0 {
		err, c.answers = c.answers[0], c.answers[1:]
	}
	return nil, err
}

func (c *cloud) Checkpoint(context.Context, plugin.Changes) error {
	c.calls = append(c.calls, "checkpoint")
	return nil
}

func (*cloud) Progress(string)          {}
func (*cloud) Log(plugin.Level, string) {}

func (c *cloud) sender(t *testing.T) *mutation.Sender {
	t.Setenv("PROVISION_BACKOFF_SCALE", "0")
	memo, err := mutation.Decode(nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return &mutation.Sender{
		Memo: memo, Host: c, IDs: &mutation.IDCache{},
		Connect: func() (mutation.Client, error) { return c, nil },
		Secrets: func() (secret, public []string) { return nil, nil },
		Parents: mutation.Parents{Catalog: func(string, gcp.Ref) *mutation.Conventions { return &clouddns.Zones }},
	}
}

func diskWith(state mutation.OwnershipState, open mutation.Intent) *mutation.Record {
	rec := mutation.NewRecord(mutation.MainKey, &gce.Resources, disk)
	rec.State, rec.Intent, rec.Applied.Body = state, &open, object{"sizeGb": "10"}
	if state == mutation.Owned {
		rec.ID = "1"
	}
	return rec
}

func recordWith(state mutation.OwnershipState, purpose mutation.Purpose) *mutation.Record {
	rec := mutation.NewRecord(mutation.MainKey, &clouddns.RecordSets, record)
	rec.State, rec.Intent, rec.ParentID, rec.Applied.Body = state, &mutation.Intent{Purpose: purpose}, "7", object{"rrdatas": []any{"ours"}}
	return rec
}

// describe sums a record up.
func describe(rec *mutation.Record) string {
	words := []string{cmp.Or(string(rec.State), "none")}
	if rec.Intent != nil {
		words = append(words, "open")
	}
	if rec.Unanswered != nil {
		words = append(words, "unanswered")
	}
	if rec.Applied.Body["sizeGb"] == "20" {
		words = append(words, "grown")
	}
	return strings.Join(words, " ")
}

func TestRecoveryOnlyReads(t *testing.T) {
	var (
		insert = mutation.Intent{Purpose: mutation.Inserting, Nonce: "nonce"}
		remove = mutation.Intent{Purpose: mutation.Deleting}
		grow   = mutation.Intent{Body: object{"sizeGb": "20"}, Paths: []string{"sizeGb"}}
		ours   = map[gcp.Ref]object{disk: {"id": "1", "sizeGb": "10", "description": "x [provision nonce]"}}
		grown  = map[gcp.Ref]object{disk: {"id": "1", "sizeGb": "20"}}
		theirs = map[gcp.Ref]object{disk: {"id": "2", "sizeGb": "10"}}
		quota  = &gcp.Error{Cause: gcp.ErrRejected, Started: true}
	)
	inZone := func(id, data string) map[gcp.Ref]object {
		objects := map[gcp.Ref]object{zone: {"id": id}}
		if data != "" {
			objects[record] = object{"rrdatas": []any{data}}
		}
		return objects
	}
	for name, test := range map[string]struct {
		rec   *mutation.Record
		cloud cloud
		want  string
	}{
		"an insert that landed":             {diskWith("", insert), cloud{objects: ours, arrived: true}, "owned"},
		"the same, with no operation found": {diskWith("", insert), cloud{objects: ours}, "owned"},
		"an insert that has not shown":      {diskWith("", insert), cloud{}, "none open"},
		"an insert that failed":             {diskWith("", insert), cloud{arrived: true, outcome: quota}, "none"},
		"an insert that failed half way":    {diskWith("", insert), cloud{objects: ours, arrived: true, outcome: quota}, "owned"},
		"an insert whose name is taken":     {diskWith("", insert), cloud{objects: theirs}, "none"},
		"a delete that landed":              {diskWith(mutation.Owned, remove), cloud{}, "deleted"},
		"a delete whose name is taken":      {diskWith(mutation.Owned, remove), cloud{objects: theirs}, "deleted"},
		"a delete with no effect":           {diskWith(mutation.Owned, remove), cloud{objects: ours}, "owned unanswered"},
		"a delete that failed":              {diskWith(mutation.Owned, remove), cloud{objects: ours, arrived: true, outcome: quota}, "owned"},
		"an update that landed":             {diskWith(mutation.Owned, grow), cloud{objects: grown}, "owned grown"},
		"an update with no effect":          {diskWith(mutation.Owned, grow), cloud{objects: ours}, "owned unanswered"},
		"a new record with our data":        {recordWith("", mutation.Inserting), cloud{objects: inZone("7", "ours")}, "owned"},
		"a new record with other data":      {recordWith("", mutation.Inserting), cloud{objects: inZone("7", "theirs")}, "none"},
		"a new record in a rebuilt zone":    {recordWith("", mutation.Inserting), cloud{objects: inZone("8", "ours")}, "none"},
		"a new record that has not shown":   {recordWith("", mutation.Inserting), cloud{objects: inZone("7", "")}, "none open"},
		"a deleted record with other data":  {recordWith(mutation.Owned, mutation.Deleting), cloud{objects: inZone("7", "theirs")}, "deleted"},
		"a record that is still ours":       {recordWith(mutation.Owned, mutation.Deleting), cloud{objects: inZone("7", "ours")}, "owned unanswered"},
	} {
		_, err := test.cloud.sender(t).Recover(t.Context(), test.rec)
		if got := describe(test.rec); err != nil || got != test.want || len(test.cloud.calls) > 0 {
			t.Errorf("%s: the record is %q (%v) after %q, want %q and no call", name, got, err, test.cloud.calls, test.want)
		}
	}
}

func TestAFailureToAskLeavesTheIntentOpen(t *testing.T) {
	c, rec := &cloud{outcome: errors.New("no answer")}, diskWith(mutation.Owned, mutation.Intent{Purpose: mutation.Deleting})
	if _, err := c.sender(t).Recover(t.Context(), rec); err == nil || describe(rec) != "owned open" {
		t.Errorf("the record is %q, and the error %v", describe(rec), err)
	}
}

func TestEachIDIsDurableBeforeItIsSent(t *testing.T) {
	c, rec := &cloud{answers: []error{&gcp.Error{Cause: gcp.ErrBusy}}}, diskWith(mutation.Owned, mutation.Intent{})
	_, err := c.sender(t).Send(t.Context(), rec, mutation.Intent{Request: gce.Post(disk, "resize", nil)})
	if want := []string{"checkpoint", "send", "checkpoint", "send"}; err != nil || !slices.Equal(c.calls, want) || c.sent[0].ID == c.sent[1].ID {
		t.Errorf("the calls are %q (%v), with %+v", c.calls, err, c.sent)
	}
}

func TestOnlyTheSameRequestKeepsAnUnansweredID(t *testing.T) {
	for method, keeps := range map[string]bool{"resize": true, "setLabels": false} {
		c, rec := &cloud{}, diskWith(mutation.Owned, mutation.Intent{})
		rec.Unanswered = &mutation.Intent{Request: gce.Post(disk, "resize", nil)}
		rec.Unanswered.Request.ID = "earlier"
		_, err := c.sender(t).Send(t.Context(), rec, mutation.Intent{Request: gce.Post(disk, method, nil)})
		if err != nil || (c.sent[0].ID == "earlier") != keeps || describe(rec) != "owned" {
			t.Errorf("%s was sent as %+v (%v), and the record is %q", method, c.sent, err, describe(rec))
		}
	}
}
