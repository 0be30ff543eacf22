#include "orders.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <random>
#include <stdexcept>
#include <string>

namespace assay::bench {
namespace {

constexpr std::size_t bytes_in_a_row = 300;  // on average

// An order has from one to three items. In the patterns, a doubled brace stands for a brace.
struct Spelling {
  std::string_view header, order, item, between_items, between_orders, footer;
};

constexpr Spelling minified{
    R"({"orders":[)",
    R"({{"id":{id},"status":"{status}","customer":{{"name":"Customer {customer}","email":"c{customer}@example.com",)"
    R"("city":"Málaga"}},"paid":{paid},"total":{total},"note":"Leave it at door {customer}, \"side\" gate",)"
    R"("items":[{items}]}})",
    R"({{"sku":"SKU-{sku}","quantity":{quantity},"price":{price}}})",
    ",",
    ",",
    "]}\n"};

constexpr Spelling indented{"{\n  \"orders\": [\n",
                            R"(    {{
      "id": {id},
      "status": "{status}",
      "customer": {{
        "name": "Customer {customer}",
        "email": "c{customer}@example.com",
        "city": "Málaga"
      }},
      "paid": {paid},
      "total": {total},
      "note": "Leave it at door {customer}, \"side\" gate",
      "items": [
{items}
      ]
    }})",
                            R"(        {{ "sku": "SKU-{sku}", "quantity": {quantity}, "price": {price} }})",
                            ",\n",
                            ",\n",
                            "\n  ]\n}\n"};

constexpr Spelling commented{indented.header, R"(    {{
      // Order {id}, as the shop sent it.
      "id": {id},
      "status": "{status}",
      "customer": {{
        "name": "Customer {customer}",
        "email": "c{customer}@example.com",
        "city": "Málaga", /* not checked */
      }},
      "paid": {paid},
      "total": {total},
      "note": "Leave it at door {customer}, \"side\" gate",
      "items": [
{items},
      ],
    }})", indented.item, ",\n", ",\n", indented.footer};

constexpr Spelling json5{
    "{\n  orders: [\n",
    R"(    {{
      // Order {id}, as the shop sent it.
      id: {id},
      status: '{status}',
      customer: {{
        name: 'Customer {customer}',
        email: 'c{customer}@example.com',
        city: 'Málaga',
      }},
      paid: {paid},
      total: {total},
      note: 'Leave it at door {customer}, "side" gate',
      items: [
{items},
      ],
    }})",          "        {{ sku: 'SKU-{sku}', quantity: {quantity}, price: {price} }}", ",\n", ",\n",
    indented.footer};

// Indented throughout, so that an order can also be an item.
constexpr Spelling yaml{"orders:\n-\n",
                        R"(  id: {id}
  status: {status}
  customer:
    name: Customer {customer}
    email: c{customer}@example.com
    city: Málaga
  paid: {paid}
  total: {total}
  note: 'Leave it at door {customer}, "side" gate'
  items:
{items})",
                        "    - sku: SKU-{sku}\n      quantity: {quantity}\n      price: {price}\n",
                        "",
                        "-\n",
                        ""};

constexpr Spelling toml{
    "", R"([[orders]]
id = {id}
status = "{status}"
customer = {{ name = "Customer {customer}", email = "c{customer}@example.com", city = "Málaga" }}
paid = {paid}
total = {total}
note = 'Leave it at door {customer}, "side" gate'
{items})", "[[orders.items]]\nsku = \"SKU-{sku}\"\nquantity = {quantity}\nprice = {price}\n",
    "", "\n",          ""};

// Without the document around the orders.
Spelling as_stream(Spelling spelling, std::string_view between) {
  spelling.header = spelling.footer = "";
  spelling.between_orders = between;
  return spelling;
}

Spelling spelling_of(Layout layout) {
  switch (layout) {
    case Layout::lines: return as_stream(minified, "\n");
    case Layout::array: return minified;
    case Layout::indented: return indented;
    case Layout::concatenated: return as_stream(indented, "\n");
    case Layout::jsonc: return commented;
    case Layout::json5: return json5;
    case Layout::yaml: return yaml;
    case Layout::yaml_stream: return as_stream(yaml, "---\n");
    case Layout::toml: break;
  }
  return toml;
}

// A bad one has one of three faults.
std::string make_order(const Spelling& spelling, std::size_t id, bool is_bad, std::minstd_rand& random) {
  constexpr std::array statuses = {"new", "packed", "shipped", "delivered"};
  const auto money = [&random] {
    const auto cents = random() % 100'000;
    return fmt::format("{}.{:02}", cents / 100, cents % 100);
  };
  const std::size_t fault = is_bad ? 1 + id % 3 : 0;
  std::string items;
  for (auto left = 1 + random() % 3; left > 0; --left) {
    const auto sku = random() % 100'000;
    items += fmt::format(fmt::runtime(spelling.item), fmt::arg("sku", sku),
                         fmt::arg("quantity", fault == 1 && left == 1 ? 0 : 1 + sku % 20),
                         fmt::arg("price", money()));
    if (left > 1) items += spelling.between_items;
  }
  const auto customer = random() % 1'000'000;
  return fmt::format(fmt::runtime(spelling.order), fmt::arg("id", id),
                     fmt::arg("status", fault == 2 ? "lost" : statuses[customer % statuses.size()]),
                     fmt::arg("customer", customer), fmt::arg("paid", customer % 3 == 0),
                     fmt::arg("total", (fault == 3 ? "-1" : "") + money()), fmt::arg("items", items));
}

}  // namespace

std::string_view order_schema() {
  return R"({
    "type": "object", "required": ["id", "status", "customer", "items"], "additionalProperties": false,
    "properties": {
      "id": {"type": "integer"}, "status": {"enum": ["new", "packed", "shipped", "delivered"]},
      "customer": {"type": "object", "required": ["name"], "properties": {
        "name": {"type": "string", "maxLength": 80}, "email": {"type": "string"}, "city": {"type": "string"}}},
      "paid": {"type": "boolean"}, "total": {"type": "number", "minimum": 0}, "note": {"type": "string"},
      "items": {"type": "array", "minItems": 1, "items": {"required": ["sku", "quantity"], "properties": {
        "sku": {"pattern": "^SKU-[0-9]+$"}, "quantity": {"type": "integer", "minimum": 1}, "price": {"type": "number"}}}}
    },
    "$defs": {"all": {"required": ["orders"], "properties": {"orders": {"items": {"$ref": "#"}}}}}
  })";
}

// Making the orders would take longer than all the runs on them, so a few thousand are repeated.
void write_orders(const std::filesystem::path& path, Layout layout, std::size_t bytes, bool has_bad_rows) {
  const Spelling spelling = spelling_of(layout);
  const std::size_t count = std::max<std::size_t>(bytes / bytes_in_a_row, 1);
  const std::size_t distinct = std::min<std::size_t>(count, 3'000);
  std::minstd_rand random(1);
  std::string orders;
  for (std::size_t id = 0; id < distinct; ++id) {
    if (id > 0) orders += spelling.between_orders;
    orders += make_order(spelling, id, has_bad_rows && id * 3 % 100 < 3, random);
  }
  std::ofstream file(path, std::ios::binary);
  file << spelling.header << orders;
  for (std::size_t written = distinct; written + distinct / 2 < count; written += distinct) {
    file << spelling.between_orders << orders;
  }
  if (!(file << spelling.footer).flush()) throw std::runtime_error("cannot write " + path.string());
}

}  // namespace assay::bench
