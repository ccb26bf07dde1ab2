package lifecycle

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

func TestSealedWordsOfOldRecordsArePutBack(t *testing.T) {
	const vm, id = gcp.Ref("projects/p/zones/z/instances/vm"), "0f8fad5b-d9cb-469f-a165-70867728950e"
	applied := fields.Applied{Body: Object{"a": "b"}}
	p := New(nil, []*Effect{{Establish: "compute.join"}})
	for _, want := range []record{
		{key: mainKey, Standing: owned, Ref: vm, ID: "12", Applied: applied},
		{key: mainKey, Standing: external, Ref: vm},
		{key: mainKey, Standing: virtual, Ref: "projects/p/global/securityGroups/g"},
		{key: mainKey, Standing: owned, Ref: vm, Applied: applied, Intent: &intent{Purpose: deleting, Request: gcp.Request{Method: "DELETE", Path: string(vm), ID: id}}},
		{key: mainKey, Ref: vm, Applied: applied, Intent: &intent{Purpose: inserting, Nonce: "abcdefghijklmnop", Request: gcp.Request{Method: "POST", Path: vm.Siblings(), ID: id}}},
		{key: "part:rules[0]", Standing: owned, Ref: vm, ID: "12", Applied: applied},
		{key: "effect:compute.join", Standing: established, Ref: vm, Added: true, Entry: Object{"group": gcp.Ref("projects/p/zones/z/instanceGroups/g").URL()}},
		{key: noteKey, Standing: virtual, Entry: Object{"a": "b"}},
	} {
		stored, err := fields.Convert[Object](want)
		if err != nil {
			t.Fatal(err)
		}
		for _, word := range strings.Fields(`object owned external virtual established standing applied intent request purpose nonce method path
			DELETE POST delete insert part rules effect compute http entry added group note stand`) {
			records, err := decodeRecords(p.restoreMemo(sealAll(Object{want.key: stored}, word, secret.NewMarker()).(Object)))
			var got record
			for _, rec := range records {
				got = *rec
			}
			if word == "rules" && label(got.key) != "" { // a part's label may differ
				got.key = want.key
			}
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("with %s sealed: got %+v (%v), want %+v", word, got, err, want)
			}
		}
	}
}

func TestARecordThatCannotBeRestoredIsNotTakenForAnother(t *testing.T) {
	stored := Object{mainKey: Object{"standing": "owned", "ref": "projects/p/global/networks/net"}}
	_, err := decodeRecords(New(nil, nil).restoreMemo(sealAll(stored, "networks", secret.NewMarker()).(Object)))
	if err == nil || !strings.Contains(err.Error(), "PROVISION_STATE_KEY") {
		t.Errorf("got %v", err)
	}
}
