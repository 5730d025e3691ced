// The files as Clang gets to see them.
#include "Frontend/SourceFiles.h"

#include "Frontend/Flags.h"
#include "Frontend/Identity.h"
#include "Frontend/Limits.h"
#include "Frontend/Respell.h"

#include "llvm/Support/MemoryBuffer.h"

#include <algorithm>
#include <cstdint>

namespace cu2cpp {
namespace {

enum class Refusal : uint8_t { Utf16 = 1, Utf32, Binary, TooLarge, NotAFile };

class RefusalCategory : public std::error_category {
public:
  const char *name() const noexcept override { return "source file"; }

  std::string message(int code) const override {
    switch (static_cast<Refusal>(code)) {
    case Refusal::Utf16:
      return "it is encoded as UTF-16; save it as UTF-8";
    case Refusal::Utf32:
      return "it is encoded as UTF-32; save it as UTF-8";
    case Refusal::Binary:
      return "it holds binary data, not source text";
    case Refusal::TooLarge:
      return "it is larger than the limit of " + std::to_string(kMaxFileBytes >> 20) + " MiB";
    case Refusal::NotAFile:
      break;
    }
    return "it is not a regular file";
  }
};

std::error_code refuse(Refusal why) {
  static const RefusalCategory category;
  return {static_cast<int>(why), category};
}

/// Judges by the start of the file. Any 8-bit encoding counts as text.
std::error_code checkIsText(llvm::StringRef text) {
  using namespace std::string_view_literals;
  const llvm::StringRef start = text.take_front(4096);
  if (start.starts_with("\xff\xfe\0\0"sv) || start.starts_with("\0\0\xfe\xff"sv))
    return refuse(Refusal::Utf32);
  const auto alternates = [&](size_t zero) {
    return start.size() >= 4 && !start[zero] && !start[zero + 2] && start[1 - zero] &&
           start[3 - zero];
  };
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff") || alternates(0) ||
      alternates(1))
    return refuse(Refusal::Utf16);
  // A stray control character is left to the lexer; random bytes have one in ten.
  const size_t controls = std::ranges::count_if(
      start, [](unsigned char c) { return c < '\t' || (c > '\r' && c < ' ' && c != '\x1b'); });
  return controls > 2 + start.size() / 50 ? refuse(Refusal::Binary) : std::error_code();
}

/// Compilers take a carriage return on its own for a line end, and the translator counts newlines.
std::unique_ptr<llvm::MemoryBuffer> endLinesInNewlines(std::unique_ptr<llvm::MemoryBuffer> file) {
  if (!file->getBuffer().contains('\r'))
    return file;
  std::string text = file->getBuffer().str();
  for (size_t i = 0; i < text.size(); ++i)
    if (text[i] == '\r' && text[i + 1] != '\n')
      text[i] = '\n';
  return llvm::MemoryBuffer::getMemBufferCopy(text);
}

class OpenFile : public llvm::vfs::File {
public:
  OpenFile(llvm::vfs::Status status, llvm::StringRef text)
      : status_(std::move(status)), text_(text) {}

  llvm::ErrorOr<llvm::vfs::Status> status() override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &name, int64_t,
                                                               bool, bool) override {
    return llvm::MemoryBuffer::getMemBuffer(text_, name.str());
  }
  std::error_code close() override { return {}; }

private:
  llvm::vfs::Status status_;
  llvm::StringRef text_;
};

class SourceFiles : public llvm::vfs::ProxyFileSystem {
public:
  SourceFiles(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files, const ParseOptions &options,
              const RepairedFiles &repaired)
      : ProxyFileSystem(std::move(files)), hostCompiler_(options.hostCompiler),
        systemFolders_{options.toolkitInclude, "/usr/local/include"} {
    for (llvm::StringRef flag : options.flags)
      if (flag.consume_front("-isystem"))
        systemFolders_.push_back(flag.rtrim('/').str());
    if (const auto flag = llvm::find(options.flags, "-Xclang=-include-pch");
        flag != options.flags.end())
      precompiled_ = llvm::StringRef(flag[1]).split('=').second;
    for (const auto &[id, text] : repaired)
      texts_[id] = llvm::MemoryBuffer::getMemBufferCopy(text);
  }

  /// The size is that of the text that opening the file gives.
  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override {
    auto status = ProxyFileSystem::status(path);
    if (status && path.str() != precompiled_)
      if (auto text = textOf(path, *status))
        return llvm::vfs::Status::copyWithNewSize(*status, text->size());
    return status;
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &path) override {
    if (path.str() == precompiled_)
      return ProxyFileSystem::openFileForRead(path);
    auto status = ProxyFileSystem::status(path);
    if (!status)
      return status.getError();
    auto text = textOf(path, *status);
    if (!text)
      return text.getError();
    return std::make_unique<OpenFile>(llvm::vfs::Status::copyWithNewSize(*status, text->size()),
                                      *text);
  }

private:
  llvm::ErrorOr<llvm::StringRef> textOf(const llvm::Twine &path, const llvm::vfs::Status &status) {
    if (status.isDirectory())
      return std::make_error_code(std::errc::is_a_directory);
    // CMake and configure scripts compile the null device.
    if (!status.isRegularFile() && path.str() != "/dev/null")
      return refuse(Refusal::NotAFile);
    if (status.getSize() > kMaxFileBytes)
      return refuse(Refusal::TooLarge);
    std::unique_ptr<llvm::MemoryBuffer> &cached = texts_[status.getUniqueID()];
    if (!cached) {
      auto read = getUnderlyingFS().getBufferForFile(path);
      if (!read)
        return read.getError();
      if (std::error_code error = checkIsText((*read)->getBuffer()))
        return error;
      *read = endLinesInNewlines(std::move(*read));
      const std::optional<std::string> respelled = respell((*read)->getBuffer());
      cached = respelled ? llvm::MemoryBuffer::getMemBufferCopy(*respelled) : std::move(*read);
      if (isTheUsers(path.str()))
        if (const auto adopted = adoptCompilerIdentity(cached->getBuffer(), hostCompiler_))
          cached = llvm::MemoryBuffer::getMemBufferCopy(*adopted);
    }
    return cached->getBuffer();
  }

  bool isTheUsers(llvm::StringRef path) const {
    return !isOfTheSystem(path) && llvm::none_of(systemFolders_, [&](const std::string &folder) {
      return path.starts_with(folder + '/');
    });
  }

  std::string hostCompiler_;
  std::string precompiled_; ///< The one file that is not text.
  std::vector<std::string> systemFolders_;
  std::map<llvm::sys::fs::UniqueID, std::unique_ptr<llvm::MemoryBuffer>> texts_;
};

} // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
openSourceFiles(const ParseOptions &options, const RepairedFiles &repairedFiles) {
  auto files =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
  if (!options.unsavedFiles.empty()) {
    auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    files->pushOverlay(memory);
    for (const auto &[path, text] : options.unsavedFiles)
      memory->addFile(path, 0, llvm::MemoryBuffer::getMemBufferCopy(text));
  }
  return llvm::makeIntrusiveRefCnt<SourceFiles>(files, options, repairedFiles);
}

bool isOfTheSystem(llvm::StringRef path) {
  // Clang may reach libstdc++ by a path that starts in a folder of GCC's.
  return path.starts_with("/usr/include/") || path.starts_with("/usr/lib/") ||
         path.contains("/lib/gcc/") || path.starts_with(clangResourceFolder()) ||
         // Those of a conda environment.
         path.contains("/sysroot/usr/include/") || path.contains("/cu2cpp/include-gcc/");
}

} // namespace cu2cpp
