#pragma once

#include <functional>

#include "fixstep/error.hpp"
#include "io/files/input_file.hpp"
#include "io/files/output_file.hpp"

namespace fixstep::detail {

/// Where the lines go. It is an interface so that a program that records to memory links no file code.
class ReplaySink {
 public:
  virtual ~ReplaySink() = default;
  virtual void write(std::string_view line) = 0;
  virtual void commit() {}
  [[nodiscard]] virtual std::string name() const { return "replay"; }
  [[nodiscard]] virtual const std::filesystem::path* location() const { return nullptr; }
};

class FileSink final : public ReplaySink {
 public:
  explicit FileSink(const std::filesystem::path& path) : file_(path, OutputFile::Kind::Growing) {}
  FileSink(const std::filesystem::path& path, uint64_t keep_bytes) : file_(path, keep_bytes) {}

  void write(std::string_view line) override { file_.write(line); }
  void commit() override { file_.commit(); }
  [[nodiscard]] std::string name() const override { return path_text(file_.location()); }
  [[nodiscard]] const std::filesystem::path* location() const override { return &file_.location(); }

 private:
  OutputFile file_;
};

class FunctionSink final : public ReplaySink {
 public:
  explicit FunctionSink(std::function<void(std::string_view)> take) : take_(std::move(take)) {}

  void write(std::string_view line) override {
    try {
      take_(line);
    } catch (const std::exception& error) {
      throw Error(ErrorCode::Io, name(), std::string("cannot be written: ") + error.what());
    }
  }

 private:
  std::function<void(std::string_view)> take_;
};

}  // namespace fixstep::detail
