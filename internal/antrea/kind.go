package antrea

import (
	"errors"
	"fmt"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// Kind is the spec.kind of a ResourceExport or ResourceImport.
type Kind string

// The kinds. An export of KindService is imported as KindServiceImport.
const (
	KindService       Kind = "Service"
	KindServiceImport Kind = "ServiceImport"
	KindEndpoints     Kind = "Endpoints"
	KindClusterInfo   Kind = "ClusterInfo"
	KindLabelIdentity Kind = "LabelIdentity"
	KindACNP          Kind = "AntreaClusterNetworkPolicy"
)

// FromMember reports whether members make exports of this kind. An eviction parks and deletes those, and an
// export of any other kind keeps the member with its ID from being evicted.
func (k Kind) FromMember() bool {
	return k == KindService || k == KindEndpoints || k == KindClusterInfo || k == KindLabelIdentity
}

// FromAdmin reports whether an admin makes exports of this kind. They belong to no member.
func (k Kind) FromAdmin() bool { return k == KindACNP }

// IsExported reports whether mcgc knows exports of this kind.
func (k Kind) IsExported() bool { return k.FromMember() || k.FromAdmin() }

// importedAs is the kind of the import that an export of this kind backs.
func (k Kind) importedAs() Kind {
	if k == KindService {
		return KindServiceImport
	}
	return k
}

// exportedAs is the kind of the exports behind an import of this kind. It is empty if no import has this kind.
func (k Kind) exportedAs() Kind {
	switch k {
	case KindServiceImport:
		return KindService
	case KindService:
		return ""
	}
	return k
}

// KeyOf is the key of an import. The exports behind it and the objects made from it have the same key.
func KeyOf(kind Kind, namespace, name string) mirror.Key {
	return mirror.Key{Kind: string(kind), Namespace: namespace, Name: name}
}

// pairingKey picks the fields by which Antrea pairs exports and imports of a
// kind. Object names are ambiguous, so they are used only for ClusterInfo.
func pairingKey(imported Kind, objectName, namespace, name, label string) mirror.Key {
	imported = kube.Shared(imported)
	switch imported {
	case KindClusterInfo:
		return KeyOf(imported, "", objectName)
	case KindLabelIdentity:
		return KeyOf(imported, "", label)
	case KindACNP:
		return KeyOf(imported, "", name)
	default:
		return KeyOf(imported, kube.Shared(namespace), name)
	}
}

// Understood returns why mcgc cannot tell what a key stands for, or nil.
func Understood(key mirror.Key) error {
	switch kind := Kind(key.Kind); kind {
	case KindLabelIdentity:
		_, err := ParseLabel(key.Name)
		return err
	case KindServiceImport, KindEndpoints:
		if key.Namespace == "" || key.Name == "" {
			return errors.New("its spec lacks the namespace or the name of a Service")
		}
	case KindACNP, KindClusterInfo:
		if key.Name == "" {
			return errors.New("its spec lacks a name")
		}
	default:
		return UnknownKind(kind)
	}
	return nil
}

// UnknownKind says that no release of Antrea that mcgc knows has this kind.
func UnknownKind(kind Kind) error { return fmt.Errorf("mcgc does not know its kind, %q", kind) }

// Describe says what a key stands for, for use in a message.
func Describe(key mirror.Key) string {
	switch Kind(key.Kind) {
	case KindServiceImport:
		return "Service " + key.Namespace + "/" + key.Name
	case KindEndpoints:
		return "the endpoints of " + key.Namespace + "/" + key.Name
	case KindACNP:
		return "policy " + key.Name
	}
	if key.Namespace != "" {
		return key.Kind + " " + key.Namespace + "/" + key.Name
	}
	return key.Kind + " " + key.Name
}
