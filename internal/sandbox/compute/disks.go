package compute

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// sourceRefs are what a disk or an image can be made from.
var sourceRefs = []ref{
	{field: "sourceDisk", to: "disks", weak: true},
	{field: "sourceImage", to: "images", weak: true},
	{field: "sourceSnapshot", to: "snapshots", weak: true},
}

func diskKind() *kind {
	return &kind{
		name: "disk", labels: labelsOnInsert, creatingStatus: "CREATING",
		refs:     sourceRefs,
		defaults: object{"status": "READY", "physicalBlockSizeBytes": "4096", "satisfiesPzi": false},
		prepare:  prepareDisk,
		index:    func(p *pendingResource) { p.use("DISKS_TOTAL_GB", p.body.Int("sizeGb")) },
		view: func(c *cloud, r *resource, body object) {
			if users := c.Paths(r.Path); len(users) > 0 {
				body["users"] = links(users)
			}
			if image := body.Str("sourceImage"); image != "" && !isImageProject(linked(image).project) && c.idOf(unlink(image)) != body["sourceImageId"] {
				delete(body, "sourceImage")
			}
		},
		actions: map[string]action{"resize": resizeDisk, "update": updateDisk, "createSnapshot": createSnapshot},
	}
}

func prepareDisk(p *pendingResource) (err error) {
	b := p.body
	if p.old != nil {
		return b.Within("sizeGb", 1, 65536)
	}
	if b["type"], err = p.zonalType("type", "diskTypes", cmp.Or(b.Str("type"), p.scope+"/diskTypes/pd-standard")); err != nil {
		return err
	}
	least := p.inherit()
	b.Fill(object{"sizeGb": strconv.Itoa(cmp.Or(least, 500))})
	return cmp.Or(
		b.Check(b.Count("sourceDisk", "sourceImage", "sourceSnapshot") <= 1, "sourceImage", "A disk can have only one source."),
		b.Check(b.Int("sizeGb") >= least, "sizeGb", fmt.Sprintf("Requested disk size cannot be smaller than the image size (%d GB)", least)),
		b.Within("sizeGb", 1, 65536),
	)
}

func resizeDisk(p *pendingResource, request input) error {
	p.body.CopyFrom(request.Body, "sizeGb")
	return p.body.Check(p.body.Int("sizeGb") > p.old.Int("sizeGb"), "sizeGb", fmt.Sprintf("New disk size must be larger than existing size '%d' GiB.", p.old.Int("sizeGb")))
}

func updateDisk(p *pendingResource, request input) error {
	fields := slices.Concat(request.Query["paths"], strings.FieldsFunc(request.Query.Get("updateMask"), func(r rune) bool { return r == ',' }))
	if len(fields) == 0 {
		return core.BadRequest("required", "Either paths or updateMask must name the fields to change.")
	}
	for _, field := range fields {
		switch field {
		case "sizeGb":
			if err := resizeDisk(p, request); err != nil {
				return err
			}
		case "provisionedIops", "provisionedThroughput", "accessMode", "licenses":
			p.body.CopyFrom(request.Body, field)
		default:
			return core.Invalid(field, request.Body[field], "The field cannot be changed.")
		}
	}
	return nil
}
