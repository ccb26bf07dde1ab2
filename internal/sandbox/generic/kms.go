package generic

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

const (
	destroyed        = "DESTROYED"
	destroyScheduled = "DESTROY_SCHEDULED"
	symmetric        = "ENCRYPT_DECRYPT"
	keyVersionSchema = "cloudkms.CryptoKeyVersion"
	keyRetired       = "retired:"
)

func init() {
	ids := lazy.Compile(`^[-\w]{1,63}$`)
	conducts["cloudkms.KeyRing"] = conduct{ids: ids}
	conducts["cloudkms.CryptoKey"] = conduct{
		ids: ids, required: []string{"purpose"}, fixed: []string{"versionTemplate.protectionLevel"}, prepare: prepareKey,
		defaults: parse(`{"destroyScheduledDuration": "2592000s", "versionTemplate": {"protectionLevel": "SOFTWARE"}}`),
		view: func(s service, key string, body object) {
			if r := s.Lookup(key + "/cryptoKeyVersions/" + body.Str(private+".primary")); r != nil {
				body["primary"] = s.show(r, keyVersionSchema)
			}
		},
		apply: func(s service, w *core.Work) error {
			if w.Verb == verbDelete {
				s.Next(keyRetired + w.Target)
			}
			return s.apply(w, "")
		},
	}
	conducts[keyVersionSchema] = conduct{
		defaults: object{"state": enabled}, prepare: prepareKeyVersion,
		key: func(c *call, container, _ string, _ object) string { return fmt.Sprint(c.Next(container)) },
		view: func(_ service, _ string, body object) {
			if passed(body, "destroyTime") {
				body["state"], body["destroyEventTime"] = destroyed, body["destroyTime"]
			}
		},
		beforeDelete: func(_ *call, r *core.Resource) error {
			return need(passed(r.Object(), "destroyTime"), "The version '%s' must be destroyed first.", nameOf(r.Path))
		},
	}
	maps.Copy(methods, map[string]method{
		"cloudkms.cryptoKeyVersions.destroy": setter(func(c *call, key string, body object) error {
			scheduled := body.Has("destroyTime")
			body["state"], body["destroyTime"] = destroyScheduled, timestamp(time.Now().Add(duration(c.read(parentOf(key)), "destroyScheduledDuration")))
			return need(!scheduled, "The version '%s' is neither enabled nor disabled.", nameOf(key))
		}),
		"cloudkms.cryptoKeyVersions.restore": setter(func(_ *call, key string, body object) error {
			waiting := body.Has("destroyTime") && !passed(body, "destroyTime")
			body.Merge(object{"state": disabled, "destroyTime": nil})
			return need(waiting, "The version '%s' is not scheduled for destruction.", nameOf(key))
		}),
		"cloudkms.cryptoKeys.updatePrimaryVersion": setter(func(c *call, key string, body object) error {
			id := c.Body.Str("cryptoKeyVersionId")
			body.Ensure(private)["primary"] = id
			return need(body["purpose"] == symmetric && c.read(key + "/cryptoKeyVersions/" + id)["state"] == enabled, "The version '%s' cannot be the primary.", id)
		}),
	})
}

func prepareKey(c *call, key string, body, old object) error {
	if body["purpose"] == symmetric {
		body.Obj("versionTemplate").Fill(object{"algorithm": "GOOGLE_SYMMETRIC_ENCRYPTION"})
	}
	if c.Counter(keyRetired+key) > 0 {
		return core.Errorf(http.StatusConflict, "alreadyExists", "The name '%s' belonged to a deleted key, and cannot be used again.", nameOf(key))
	}
	rotates := body.Has("rotationPeriod")
	if err := cmp.Or(
		body.Require("versionTemplate.algorithm"), checkDuration(body, "rotationPeriod", day, 36500*day), core.CheckLabels(body.Obj("labels")),
		body.Check(!rotates || body.Has("nextRotationTime"), "nextRotationTime", "A rotationPeriod needs it."),
		body.Check(!rotates || body["purpose"] == symmetric, "rotationPeriod", "Only an ENCRYPT_DECRYPT key rotates."),
	); err != nil || old != nil || c.flag("skipInitialVersionCreation") {
		return err
	}
	first, err := c.addChild(key, "cryptoKeyVersions", "", body.Obj("versionTemplate").Clone())
	if body["purpose"] == symmetric {
		body[private] = object{"primary": idOf(first)}
	}
	return err
}

func prepareKeyVersion(c *call, key string, body, old object) error {
	if old == nil {
		body.Fill(c.read(parentOf(key)).Obj("versionTemplate"))
		body["generateTime"] = body["createTime"]
	}
	usable := !body.Has("destroyTime") && (body["state"] == enabled || body["state"] == disabled)
	return need(usable || c.Method.Verb() == "destroy", "Only destroy and restore take a version out of use and back.")
}
