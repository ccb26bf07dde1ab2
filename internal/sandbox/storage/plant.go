package storage

import (
	"cmp"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/rehearsal"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/generic"
)

// Plant stores one item of the answer that another cloud gave to a read. An object's content is not copied.
func Plant(planter *core.Planter, read *core.Call, item object) error {
	bucket, r := read.Params["bucket"], &core.Resource{Body: core.Encode(item)}
	switch read.Method.ID {
	case "storage.buckets.getIamPolicy":
		return generic.PlantPolicy(planter, bucketPath(bucket), item)
	case "storage.buckets.get", "storage.buckets.list":
		r.Path, r.Parent = bucketPath(item.Str("name")), "buckets:"+generic.ProjectID(planter.Cloud, item.Str("projectNumber"))
	case "storage.objects.get", "storage.objects.list":
		if r.Path, r.Parent = objectPath(bucket, item.Str("name")), objectPath(bucket, ""); item.Has("timeDeleted") {
			r.Path += versionMark + item.Str("generation")
		}
	default:
		return generic.Plant(planter, read, item)
	}
	return planter.Plant(r.Path, func() error {
		planter.Put(r)
		return nil
	})
}

// PlantAbsence keeps a bucket that another cloud lacks from coming with the project of its name.
func PlantAbsence(cloud *core.Cloud, bucket string) { cloud.Next(bucketPath(bucket)) }

// StandIn makes up the bucket or object that a get names, if there is none.
func StandIn(cloud *core.Cloud, get *core.Call, hint rehearsal.Hint) error {
	s, bucket := cloud.Service("storage").(*service), get.Params["bucket"]
	path := bucketPath(bucket)
	switch resource := get.Method.Resource(); {
	case resource != "buckets" && resource != "objects":
		return generic.StandIn(cloud, get, hint)
	case resource == "buckets" && s.Lookup(path) == nil:
		s.putBucket(cmp.Or(hint.Project, bucket), object{"name": bucket}, "")
	case resource == "objects" && s.Lookup(objectPath(bucket, get.Params["object"])) == nil:
		path = objectPath(bucket, get.Params["object"])
		now := core.UTCTime(time.Now())
		s.Put(&core.Resource{Path: path, Parent: objectPath(bucket, ""), Body: core.Encode(object{
			"kind": "storage#object", "name": get.Params["object"], "bucket": bucket, "selfLink": linkPrefix + path, "size": "1",
			"generation": "1", "metageneration": "1", "contentType": "application/octet-stream", "timeCreated": now, "updated": now,
		})})
	default:
		return nil
	}
	s.NoteStandIn(path, "//storage.googleapis.com/"+path)
	return nil
}
