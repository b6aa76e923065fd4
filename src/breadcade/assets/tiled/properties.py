"""Custom properties of every type."""

from breadcade.assets.tiled.document import (
    FileReference,
    ObjectReference,
    Properties,
    Property,
    PropertyValue,
)
from breadcade.assets.tiled.records import Record

TYPE_NAMES = ("string", "int", "float", "bool", "color", "file", "object", "class", "list")
TYPE_NAME_BY_JSON_TYPE = {bool: "bool", int: "int", float: "float", dict: "class", list: "list"}

# JSON saves a class's members without their types. So that XML agrees, they lose them there too.
MEMBER_TYPE_NAMES = {"color": "string", "file": "string", "object": "int"}


def read_properties(owner: Record) -> Properties:
    records = _list_properties(owner, "properties")
    return {record.get_string("name"): _read_property(record) for record in records}


def _list_properties(owner: Record, key: str) -> list[Record]:
    values = owner.fields.get(key)
    if not isinstance(values, dict):
        return owner.get_records(key, "property")
    # JSON has names as keys in a class, and everywhere before Tiled 1.2.
    type_names = owner.get_record("propertytypes").fields
    return [
        owner.make_child(
            {"name": name, "type": type_names.get(name), "value": value}, f"property {name!r}"
        )
        for name, value in values.items()
    ]


def _read_property(record: Record, is_member: bool = False) -> Property:
    if "type" in record:
        type_name = record.get_choice("type", *TYPE_NAMES)
    else:
        type_name = TYPE_NAME_BY_JSON_TYPE.get(type(record.fields.get("value")), "string")
    if is_member:
        type_name = MEMBER_TYPE_NAMES.get(type_name, type_name)
    return Property(_read_value(record, type_name), record.get_string("propertytype", ""))


def _read_value(record: Record, type_name: str) -> PropertyValue:
    match type_name:
        case "int":
            return record.get_int("value", 0)
        case "float":
            return record.get_float("value", 0)
        case "bool":
            return record.get_bool("value")
        case "color":
            return record.get_colour("value")
        case "file":
            return FileReference(record.get_string("value", ""), record.path)
        case "object":
            return ObjectReference(record.get_int("value", 0))
        case "class":
            return {
                member.get_string("name"): _read_property(member, is_member=True)
                for member in _list_properties(record, "value")
            }
        case "list":
            return [_read_property(item) for item in record.get_records("value", "item")]
        case _:
            return record.get_string("value", "")
