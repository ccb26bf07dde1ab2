package mutation

import (
	"reflect"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/secret"
)

// sealAll seals a word wherever it stands, as the first release did.
func sealAll(tree any, word, marker string) any {
	switch tree := tree.(type) {
	case string:
		return strings.ReplaceAll(tree, word, marker)
	case Object:
		sealed := Object{}
		for key, item := range tree {
			sealed[strings.ReplaceAll(key, word, marker)] = sealAll(item, word, marker)
		}
		return sealed
	}
	return tree
}

func decodeSealed(stored Object, word string) (*Memo, error) {
	restorer := Restorer{
		EffectKeys: []string{"effect:compute.join"}, EntryFields: func(any) string { return "group" },
		IsVirtual: func(ref gcp.Ref) bool { return ref.Collection() == "securityGroups" },
	}
	return Decode(restorer.Restore(sealAll(stored, word, secret.NewMarker()).(Object)), func(string, gcp.Ref) *Conventions { return nil })
}

func TestSealedWordsOfOldRecordsArePutBack(t *testing.T) {
	const vm, id = gcp.Ref("projects/p/zones/z/instances/vm"), "0f8fad5b-d9cb-469f-a165-70867728950e"
	applied := fields.Applied{Body: Object{"a": "b"}}
	for _, want := range []Record{
		{Key: MainKey, State: Owned, Ref: vm, ID: "12", Applied: applied},
		{Key: MainKey, State: External, Ref: vm},
		{Key: MainKey, State: Virtual, Ref: "projects/p/global/securityGroups/g"},
		{Key: MainKey, State: Owned, Ref: vm, Applied: applied, Intent: &Intent{Purpose: Deleting, Request: gcp.Request{Method: "DELETE", Path: string(vm), ID: id}}},
		{Key: MainKey, Ref: vm, Applied: applied, Intent: &Intent{Purpose: Inserting, Nonce: "abcdefghijklmnop", Request: gcp.Request{Method: "POST", Path: vm.Siblings(), ID: id}}},
		{Key: "part:rules[0]", State: Owned, Ref: vm, ID: "12", Applied: applied},
		{Key: "effect:compute.join", State: Established, Ref: vm, Added: true, Entry: Object{"group": gcp.Ref("projects/p/zones/z/instanceGroups/g").URL()}},
		{Key: NoteKey, State: Virtual, Entry: Object{"a": "b"}},
	} {
		stored, err := fields.Convert[Object](want)
		if err != nil {
			t.Fatal(err)
		}
		for _, word := range strings.Fields(`object owned external virtual established standing applied intent request purpose nonce method path
			DELETE POST delete insert part rules effect compute http entry added group note stand`) {
			memo, err := decodeSealed(Object{want.Key: stored}, word)
			if err != nil {
				t.Fatalf("with %s sealed: %v", word, err)
			}
			got := *memo.Get(memo.Stored[0])
			if word == "rules" && strings.HasPrefix(got.Key, PartPrefix) { // a part's label may differ
				got.Key = want.Key
			}
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("with %s sealed: got %+v (%v), want %+v", word, got, err, want)
			}
		}
	}
}

func TestARecordThatCannotBeRestoredIsNotTakenForAnother(t *testing.T) {
	stored := Object{MainKey: Object{"standing": "owned", "ref": "projects/p/global/networks/net"}}
	_, err := decodeSealed(stored, "networks")
	if err == nil || !strings.Contains(err.Error(), "PROVISION_STATE_KEY") {
		t.Errorf("got %v", err)
	}
}
