# Objective-C++, which clang compiles whatever compiles the rest. A file has the folder and the name
# of its header in include/. The files with snake_case names are what those share.
arc_sources = files(
  'CoreFoundation/CFRunLoop.mm', 'CoreFoundation/run_loop.mm', 'dispatch/dispatch_block.mm',
  'Foundation/NSArray.mm', 'Foundation/NSBundle.mm', 'Foundation/NSCharacterSet.mm',
  'Foundation/NSCoder.mm', 'Foundation/NSData.mm', 'Foundation/NSDate.mm',
  'Foundation/NSDictionary.mm', 'Foundation/NSError.mm', 'Foundation/NSException.mm',
  'Foundation/NSFormatter.mm', 'Foundation/NSIndexSet.mm', 'Foundation/NSJSONSerialization.mm',
  'Foundation/NSKeyValueCoding.mm', 'Foundation/NSKeyValueObserving.mm', 'Foundation/NSLock.mm',
  'Foundation/NSNotification.mm', 'Foundation/NSNotificationQueue.mm',
  'Foundation/NSObjCRuntime.mm', 'Foundation/NSObject.mm', 'Foundation/NSOperation.mm',
  'Foundation/NSPort.mm', 'Foundation/NSProcessInfo.mm', 'Foundation/NSRunLoop.mm',
  'Foundation/NSScanner.mm', 'Foundation/NSSet.mm', 'Foundation/NSSortDescriptor.mm',
  'Foundation/NSString.mm', 'Foundation/NSThread.mm', 'Foundation/NSTimer.mm',
  'Foundation/operation_queue.mm', 'Foundation/ready_made_operations.mm',
  'Foundation/NSURL.mm', 'Foundation/NSUUID.mm', 'Foundation/NSUserDefaults.mm',
  'Foundation/NSValueTransformer.mm', 'Foundation/format.cpp', 'Foundation/support.mm',
  'Foundation/NSAttributedString.mm', 'Foundation/NSDateFormatter.mm', 'Foundation/NSLocale.mm',
  'Foundation/NSDecimalNumber.mm', 'Foundation/NSRegularExpression.mm',
  'Foundation/NSTextCheckingResult.mm', 'Foundation/NSTimeZone.mm',
  'Foundation/NSFileManager.mm', 'Foundation/NSKeyedArchiver.mm', 'Foundation/NSPathUtilities.mm',
  'Foundation/NSPropertyList.mm', 'CoreData/CoreData.mm',
  'QuartzCore/CABase.mm', 'QuartzCore/CADisplayLink.mm', 'QuartzCore/CALayer.mm',
  'QuartzCore/geometry_values.mm',
  'XCTest/XCTIssue.mm', 'XCTest/XCTest.mm', 'XCTest/XCTestAssertions.mm', 'XCTest/XCTestCase.mm',
  'XCTest/XCTestExpectation.mm',
  'Foundation/keyed_unarchiver.mm', 'Foundation/NSNumberFormatter.mm',
)
manual_sources = files(  # Each says why, with the words "without ARC" in its first line.
  'CoreFoundation/CFBase.mm', 'CoreFoundation/CFCollections.mm', 'Foundation/NSAutoreleasePool.mm',
  'Foundation/NSCache.mm', 'Foundation/NSHashTable.mm', 'Foundation/NSMapTable.mm',
  'Foundation/NSOrderedSet.mm', 'Foundation/NSPointerArray.mm', 'Foundation/pointer_table.mm',
  'CoreFoundation/CFNumber.mm', 'CoreFoundation/CFString.mm',
)
# Superclasses come first: within one group, clang would take a later one's size for final too soon.
uikit_sources = files(
  'UIKit/UIResponder.mm', 'UIKit/UIView.mm', 'UIKit/UIControl.mm', 'UIKit/UIScrollView.mm',
  'UIKit/UIViewController.mm',
  'UIKit/NSIndexPath.mm', 'UIKit/UIAlertController.mm', 'UIKit/UIApplication.mm',
  'UIKit/UIAppearance.mm', 'UIKit/UIBarButtonItem.mm', 'UIKit/UIButton.mm', 'UIKit/UIColor.mm',
  'UIKit/UIDevice.mm', 'UIKit/UIEvent.mm', 'UIKit/UIFont.mm', 'UIKit/UIGestureRecognizer.mm',
  'UIKit/UIImage.mm', 'UIKit/UIImageView.mm', 'UIKit/UILabel.mm', 'UIKit/UINavigationController.mm',
  'UIKit/UINib.mm', 'UIKit/UIScene.mm', 'UIKit/UIScreen.mm',
  'UIKit/UIStoryboard.mm', 'UIKit/UISwitch.mm', 'UIKit/UITabBarController.mm',
  'UIKit/UITableView.mm', 'UIKit/UITextField.mm', 'UIKit/UITextView.mm', 'UIKit/UITouch.mm',
  'UIKit/UIWidgets.mm', 'UIKit/UIWindow.mm', 'UIKit/screen.mm',
  'UIKit/explorer.mm', 'UIKit/interface_table.mm', 'UIKit/finger.mm', 'UIKit/thread_states.cpp',
)
cpp.has_header('nlohmann/json.hpp', required: true)

# Meson would build Objective-C++ only with a compiler that the user names in OBJCXX, or in a cross
# file. So the commands are written out.
language_args = objc_flags + [
  '-std=gnu++20',
  '-I' + meson.project_source_root() / 'include',
  '-I' + meson.project_source_root() / 'runtime',
  '-Wall',
  '-Wextra',
  '-Wno-unused-parameter',  # A method's parameters cannot go without names.
  '-Wno-nullability-completeness',  # It takes the files of a group for headers.
]
# This visibility exports the classes, and only those functions that a header exports.
code_args = ['-pthread', '-fno-plt', '-fvisibility-ms-compat', '-fvisibility-inlines-hidden']
code_args += get_option('optimization') == 'plain' ? [] : ['-O' + get_option('optimization')]
code_args += get_option('debug') ? ['-g'] : []
code_args += get_option('werror') ? ['-Werror'] : []
code_args += meson.is_cross_build() ? ['--target=' + cpu + '-linux-gnu'] : []
if get_option('b_sanitize') not in ['none', '']
  code_args += ['-fsanitize=' + get_option('b_sanitize'), '-fno-omit-frame-pointer']
  code_args += '-fno-sanitize=function'  # Callbacks take NSException* where the runtime says id.
endif
code_args += get_option('fuzzers') ? ['-fsanitize=fuzzer-no-link'] : []
# Of the user's flags, those that g++ and clang both know.
foreach arg : get_option('cpp_args')
  foreach start : ['-D', '-U', '-O', '-g', '-stdlib=', '--sysroot=', '-march=', '-ffile-prefix-map=',
                   '-fstack-protector', '-fcf-protection', '-mbranch-protection=']
    code_args += arg.startswith(start) and arg not in ['-D', '-U'] ? [arg] : []
  endforeach
endforeach
compile_args = language_args + code_args + ['-MD', '-MF', '@DEPFILE@', '-o', '@OUTPUT@']

arc_args = ['-fobjc-arc']
if get_option('b_pch')
  # Not through ccache, which could hand back one that names the headers of another checkout.
  arc_args += ['-include-pch', custom_target(
    input: 'precompiled.hpp',
    output: 'precompiled.pch',
    depfile: 'precompiled.d',
    command: [
      clang, compile_args, arc_args, '-fpch-instantiate-templates',
      '-Xclang', '-fno-pch-timestamp',  # A system's upgrade gives headers dates that ninja misses.
      '-x', 'objective-c++-header', '@INPUT@',
    ],
  )]
endif

is_unity = get_option('unity') in (meson.is_subproject() ? ['on', 'subprojects'] : ['on'])
group_size = is_unity ? get_option('unity_size') : 1

# Each library's files become one object. Its image's .cpp is the other half of the linker's options.
libraries = {
  'frameworks': {'arc': arc_sources, 'manual': manual_sources, 'link': ['-T', files('sections.ld')]},
  'uikit': {'arc': uikit_sources, 'manual': [], 'link': []},
}
library_objects = {}
foreach name, library : libraries
  objects = []
  foreach mode, mode_args : {'arc': arc_args, 'manual': ['-fobjc-weak']}
    # The last file of a group is compiled, with the others included before it.
    included = []
    count = 0
    foreach source : library[mode]
      count += 1
      if count % group_size != 0 and count != library[mode].length()
        included += ['-include', source]
        continue
      endif
      stem = '@0@_@1@'.format(name, import('fs').stem(source))
      objects += custom_target(
        input: source,
        output: stem + '.o',
        depfile: stem + '.d',
        command: [
          compiler_cache, clang, compile_args, mode_args, included, '-x', 'objective-c++', '-c', '@INPUT@',
        ],
      )
      included = []
    endforeach
  endforeach
  joined = custom_target(
    input: objects,
    output: name + '_joined.o',
    command: [prelink, library['link'], '-Wl,--wrap=objc_autoreleaseReturnValue'],
  )
  library_objects += {name: custom_target(
    input: joined,
    output: name + '.o',
    command: [find_program('own_names.sh'), '@INPUT@', '@OUTPUT@', cpp.cmd_array()],
  )}
endforeach
frameworks_object = library_objects['frameworks']

# For clang-tidy, as compile_commands.json leaves these files out. Add -fobjc-arc where it applies.
configure_file(
  output: 'compile_flags.txt',
  command: [find_program('printf', native: true), '%s\n', language_args],
  capture: true,
)
