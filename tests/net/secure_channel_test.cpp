#include "net/transport/secure_channel.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <fstream>

#include "net/scratch_folder.hpp"

namespace fixstep::detail::net {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class Channel : public testing::Test {
 protected:
  KeyPair lasting = KeyPair::random();
  std::string key = fingerprint(lasting.public_key);
  KeyPair own = KeyPair::random();
  Bytes answer;
  SecureChannel server = SecureChannel::accept(SecureChannel::greeting(own), lasting, answer);
  SecureChannel client = SecureChannel::connect(answer, own, key);
  Bytes message = Bytes(40, 'x');
};

TEST_F(Channel, CarriesMessagesBothWaysAndHidesThem) {
  for (const bool reliable : {true, false, true, false}) {
    for (const Bytes& each : {message, Bytes{}}) {
      EXPECT_EQ(server.open(client.seal(each, reliable), reliable), each);
      EXPECT_EQ(client.open(server.seal(each, reliable), reliable), each);
    }
  }
  const Bytes sealed = client.seal(message, true);
  EXPECT_EQ(sealed.size(), message.size() + 16);
  EXPECT_LT(std::ranges::count(sealed, 'x'), 10);
  EXPECT_NE(client.seal(message, true), sealed);
}

TEST_F(Channel, NoChangedByteOrLengthPasses) {
  for (const bool reliable : {true, false}) {
    const Bytes sealed = client.seal(message, reliable);
    for (size_t at = 0; at < sealed.size(); ++at) {
      Bytes changed = sealed;
      changed[at] ^= 1;
      EXPECT_FALSE(server.open(changed, reliable));
      EXPECT_FALSE(server.open(std::span{sealed}.first(at), reliable));
    }
    EXPECT_FALSE(client.open(sealed, reliable)) << "sent back to its sender";
    EXPECT_EQ(server.open(sealed, reliable), message);
    EXPECT_FALSE(server.open(sealed, reliable)) << "repeated";
  }
}

TEST_F(Channel, AMessageCannotChangeItsKind) {
  Bytes sealed = client.seal(message, true);
  sealed.insert(sealed.begin(), 0);
  EXPECT_FALSE(server.open(sealed, false));
}

TEST_F(Channel, UnreliableMessagesMayComeLateButOnlyOnce) {
  std::vector<Bytes> sealed(300);
  for (Bytes& each : sealed) each = client.seal(message, false);
  for (const size_t at : {10, 5, 299, 44, 298}) EXPECT_TRUE(server.open(sealed[at], false)) << at;
  for (const size_t at : {299, 298, 44, 43, 10}) EXPECT_FALSE(server.open(sealed[at], false)) << at;
}

TEST_F(Channel, AnImpostorIsFoundBeforeAnythingIsSent) {
  const Bytes greeting = SecureChannel::greeting(own);
  Bytes forged;
  const auto connect = [&] { SecureChannel::connect(forged, own, key); };
  SecureChannel::accept(greeting, KeyPair::random(), forged);
  EXPECT_THAT(connect, ThrowsMessage<Error>(HasSubstr("not the expected one")));
  EXPECT_NO_THROW(SecureChannel::connect(forged, own, ""));

  SecureChannel::accept(greeting, {lasting.public_key, KeyPair::random().secret_key}, forged);
  EXPECT_THAT(connect, ThrowsMessage<Error>(HasSubstr("could not prove"))) << "it knows only the public key";
  SecureChannel::accept(SecureChannel::greeting(KeyPair::random()), lasting, forged);
  EXPECT_THAT(connect, ThrowsMessage<Error>(HasSubstr("could not prove"))) << "it passes on an answer to itself";
}

TEST_F(Channel, ARecordedConnectionCannotBePlayedToTheServerAgain) {
  SecureChannel again = SecureChannel::accept(SecureChannel::greeting(own), lasting, answer);
  EXPECT_FALSE(again.open(client.seal(message, true), true));
}

TEST_F(Channel, AWeakOrMalformedGreetingIsRefused) {
  Bytes zero_key(33);
  zero_key[0] = 1;
  for (const Bytes& bad : {zero_key, Bytes{}, Bytes(33, 2), Bytes(34, 1)})
    EXPECT_THROW(SecureChannel::accept(bad, lasting, answer), Error);
}

TEST(Keys, AFileKeepsItsKeyAndOnlyItsOwnerReadsIt) {
  namespace fs = std::filesystem;
  const ScratchFolder folder;
  const KeyPair first = KeyPair::random();
  EXPECT_EQ(keep_key(folder.path / "key", first).public_key, first.public_key);
  EXPECT_EQ(keep_key(folder.path / "key", KeyPair::random()).public_key, first.public_key);
#ifndef _WIN32
  EXPECT_EQ(fs::status(folder.path / "key").permissions(), fs::perms::owner_read | fs::perms::owner_write);
#endif
  std::ofstream{folder.path / "other"} << "-----BEGIN PRIVATE KEY-----";
  EXPECT_THAT([&] { keep_key(folder.path / "other", first); }, ThrowsMessage<Error>(HasSubstr("other: is not a")));
  EXPECT_EQ(fs::file_size(folder.path / "other"), 27U);
}

TEST(Keys, ATypedKeyGivesThePublicOneOfRfc7748) {
  const ScratchFolder folder;
  std::ofstream{folder.path / "key"} << "77076D0A7318A57D3C16C17251B26645DF4C2F87EBC0992AB177FBA51DB92C2A \r\n";
  const Key public_key = keep_key(folder.path / "key", KeyPair::random()).public_key;
  EXPECT_THAT(std::vector(public_key.begin(), public_key.begin() + 4), testing::ElementsAre(0x85, 0x20, 0xf0, 0x09));
}

TEST(Keys, ATokenHoldsItsServersKey) {
  const std::string key = fingerprint(KeyPair::random().public_key);
  EXPECT_EQ(fingerprint_in(token_with(key)), key);
  EXPECT_NE(token_with(key), token_with(key));
  for (const std::string& other : {key, "ann@example.com" + key, std::string{"@"}, std::string{}})
    EXPECT_EQ(fingerprint_in(other), "");
  EXPECT_EQ(read_fingerprint(std::string(32, 'A') + "\n"), std::string(32, 'a'));
  EXPECT_THROW(read_fingerprint(key + "00"), Error);
}

}  // namespace
}  // namespace fixstep::detail::net
