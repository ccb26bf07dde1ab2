package plugin

import "context"

// CloudifyEngine is the key of [Subject.Settings] that is true in a call from Cloudify's own engine. Its
// runtime properties may then stand in for a missing memo. Under provision they prove nothing, and no call has it.
const CloudifyEngine = "cloudify_engine"

// Adopter is a [Plugin] that can take over what it did not install.
type Adopter interface {
	// TakeOver returns the records that the subject would have if the plugin had
	// installed it. It changes nothing.
	TakeOver(ctx context.Context, asked *Takeover) (Taken, error)
}

// Takeover asks about one subject. Those that it depends on were asked about before.
type Takeover struct {
	Subject
	// Resource is the name or URL of an instance's object, as the user gave it. A
	// relationship has none, and is taken over if its effect is there.
	Resource string
	// Recorded says that Cloudify installed the subject. The attributes are then the
	// runtime properties that it recorded, and Done the keys of the install operations that it ran.
	Recorded bool
	Done     []string
}

// Taken is the answer to a [Takeover].
type Taken struct {
	// With no memo among the changes, nothing is taken over and the plugin's operations have
	// yet to run. A claim alone says that the instance owns that very object already.
	Changes
	Diagnostics []Diagnostic
	// Kept are the differences that plans leave alone until the blueprint changes there. Old is the object's value.
	Kept []FieldChange
}
