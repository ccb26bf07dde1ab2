package cfy

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

type object = map[string]any

func as[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

// readText reads JSON documents, one after another. deployment is what the file's place says: TENANT/, an id, both or neither.
func (c *collection) readText(text []byte, deployment string) error {
	text = userfile.Decode(text)
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		var raw json.RawMessage
		err := decoder.Decode(&raw)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil { // the decoder's message would quote what may be a secret
			offset := int64(len(text))
			if syntax, is := errors.AsType[*json.SyntaxError](err); is {
				offset = min(offset, syntax.Offset)
			}
			return fmt.Errorf("it is not JSON, by line %d; save the output of --json whole, with no other lines", bytes.Count(text[:offset], []byte("\n"))+1)
		}
		document, err := jsontree.Parse(raw)
		if err == nil {
			err = c.readDocument(document, deployment)
		}
		if err != nil {
			return err
		}
	}
}

// readDocument reads one record, a list of them, a page of the REST API, or a file of a snapshot.
func (c *collection) readDocument(document any, deployment string) error {
	page := as[object](document)
	items, isList := document.([]any)
	if !isList {
		if items, isList = page["items"].([]any); !isList {
			items, page = []any{document}, nil
		}
	}
	if kind := as[string](page["type"]); kind != "" && kind != "node_instances" && kind != "deployments" {
		return nil
	}
	tenant, id := "", deployment
	if at := strings.LastIndex(deployment, "/"); at >= 0 {
		tenant, id = deployment[:at+1], deployment[at+1:]
	}
	for _, item := range items {
		record := as[object](item)
		if name := as[string](record["tenant_name"]); name != "" {
			tenant = name + "/"
		}
		if record["node_id"] == nil && record["runtime_properties"] == nil {
			c.readInputs(record, tenant)
			continue
		}
		instance, err := readInstance(record)
		if err != nil {
			return err
		}
		of := tenant + cmp.Or(as[string](record["deployment_id"]), as[string](page["source_id"]), id)
		if earlier := c.of(of).instances[instance.ID]; earlier == nil || instance.Attributes != nil {
			c.of(of).instances[instance.ID] = instance
		}
		if total := as[int64](as[object](as[object](page["metadata"])["pagination"])["total"]); total > 0 {
			c.listed[of+" "+instance.ID], c.total = true, max(c.total, int(total))
		}
	}
	return nil
}

// readInputs reads the record of a deployment. A local one's plan has the defaults too.
func (c *collection) readInputs(record object, tenant string) {
	inputs := as[object](as[object](record["plan"])["inputs"])
	if inputs == nil {
		inputs = as[object](record["inputs"])
	}
	if id := as[string](record["id"]); id != "" && inputs != nil {
		c.of(tenant + id).inputs = inputs
	}
}

// An id becomes a key in the state, and the name of a folder.
var validID = lazy.Compile(`^[^/\\~.\pC][^/\\~\pC]{0,254}$`)

func readInstance(record object) (*Instance, error) {
	i := &Instance{
		ID: as[string](record["id"]), Node: cmp.Or(as[string](record["node_id"]), as[string](record["name"])),
		State: cmp.Or(as[string](record["state"]), "uninitialized"), Index: int(as[int64](record["index"])),
		Host: as[string](record["host_id"]), Groups: map[string]string{}, Attributes: as[object](record["runtime_properties"]),
	}
	if !validID.MatchString(i.ID) || i.Node == "" {
		return nil, fmt.Errorf("a node instance has the id %q and the node %q; each needs an id such as web_x7k2p9, and a node_id", i.ID, i.Node)
	}
	if value, has := record["runtime_properties"]; has && value == nil || i.Attributes == nil && i.State == "uninitialized" {
		i.Attributes = object{}
	}
	for _, relationship := range as[[]any](record["relationships"]) {
		i.Targets = append(i.Targets, as[string](as[object](relationship)["target_id"]))
	}
	for _, group := range as[[]any](record["scaling_groups"]) {
		i.Groups[as[string](as[object](group)["name"])] = as[string](as[object](group)["id"])
	}
	return i, nil
}
