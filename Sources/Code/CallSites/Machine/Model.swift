/// What a runtime or library function does to the values that are being followed.
enum Model: Sendable {
    /// Changes no register.
    case probe
    /// Changes no memory, and returns nothing of interest.
    case inert
    case neverReturns
    /// Returns its argument.
    case identity(Int)
    /// `objc_retain_x19` and its siblings name their register.
    case retainInNamedRegister
    case messageSend
    case storeStrong
    case instantiate
    case allocate
    case allocateArray
    case staticArray
    /// Runs the initialiser in register 1.
    case once
    case exclusiveAccess
    /// Gives its argument's content in another type, as its result or through the pointer in `into`.
    case convert(Int, Parameter.Passing, into: Int? = nil)
    /// Appends to the Swift string at the address in `to`.
    case append(Int, Parameter.Passing, to: Int = 20)
    case emptyString
    case concatenate(Int, Int, Parameter.Passing)
    /// Fills in the format in this register with something unknown.
    case format(Int, Parameter.Passing)
    case copyMemory
    case fillMemory(value: Int?, length: Int)
    /// A dictionary or array from C arrays.
    case collection(keys: Int?, values: Int, count: Int)
    /// A dictionary from a nil-terminated list of values and keys.
    case variadicDictionary
    case pair(key: Int, value: Int)
    case insert(key: Int, value: Int)
    case optionSet

    /// The standard library and runtime, which bring in nothing from outside.
    static let plumbing = NameTable(
        [
            "swift_*", "$ss*", "$sSS*", "$sSa*", "$sSR*", "$sSW*", "$sSw*", "$sSr*", "$s10Foundation13__DataStorage*",
            "$s10Foundation4DataV14RangeReference*", "$s10Foundation4DataV15_Representation*",
            "$s10Foundation4DataV10LargeSlice*",
            "$s10Foundation4DataV11InlineSlice*", "mem*", "malloc*", "bzero", "__stack_chk_fail", "objc_re*",
        ].map { ($0, true) })

    private static func table(_ groups: [(Model, String)]) -> NameTable<Model> {
        NameTable(
            groups.flatMap { model, names in names.split(whereSeparator: \.isWhitespace).map { (String($0), model) } })
    }

    static let ofSymbols = table([
        (.probe, "__chkstk_darwin"),
        (.messageSend, "objc_msgSend objc_msgSendSuper objc_msgSendSuper2"),
        (
            .inert,
            """
            objc_release objc_release_x* swift_release swift_release_n swift_bridgeObjectRelease swift_bridgeObjectRelease_n
            swift_unknownObjectRelease swift_setDeallocating swift_arrayDestroy swift_endAccess CFRelease _Block_release
            swift_isUniquelyReferenced_nonNull_native swift_getWitnessTable $ss11_StringGutsV4growyySiF malloc_size
            swift_getTypeByMangledNameInContext* swift_errorRelease swift_deallocClassInstance $s*Ma
            """
        ),
        (
            .neverReturns,
            "__stack_chk_fail _Unwind_Resume abort exit __assert_rtn __cxa_throw objc_exception_throw $ss17_assertionFailure* $ss18_fatalErrorMessage*"
        ),
        (
            .identity(0),
            """
            objc_retain objc_retainAutoreleasedReturnValue objc_claimAutoreleasedReturnValue objc_autorelease
            objc_unsafeClaimAutoreleasedReturnValue objc_autoreleaseReturnValue objc_retainAutorelease objc_retainBlock
            objc_retainAutoreleaseReturnValue objc_opt_self objc_opt_class swift_retain swift_retain_n swift_bridgeObjectRetain
            swift_bridgeObjectRetain_n swift_unknownObjectRetain swift_getObjCClassFromMetadata swift_getObjCClassMetadata
            swift_getInitializedObjCClass _Block_copy CFRetain CFBridgingRelease $ss27_finalizeUninitializedArrayySayxGABnlF
            """
        ),
        (.retainInNamedRegister, "objc_retain_x*"),
        (.storeStrong, "objc_storeStrong"),
        (.instantiate, "objc_alloc objc_alloc_init objc_allocWithZone objc_opt_new"),
        (.allocate, "swift_allocObject swift_initStackObject swift_slowAlloc malloc malloc_type_malloc _Znwm"),
        (.allocateArray, "$ss27_allocateUninitializedArrayySayxG_BptBwlF"),
        (.staticArray, "swift_initStaticObject"),
        (.once, "swift_once"),
        (.exclusiveAccess, "swift_beginAccess"),
        (.convert(0, .bytes(lengthRegister: 1)), "$sSS21_builtinStringLiteral*"),
        (
            .convert(0, .swiftPair),
            """
            $sSS10FoundationE19_bridgeToObjectiveC* $s10Foundation4DataV19_bridgeToObjectiveC* $sSS19stringInterpolation*
            $sSS11utf8CStrings15ContiguousArrayVys4Int8VGvg $sSS4utf8SS8UTF8ViewVvg $s10Foundation4DataV13base64Encoded*
            $ss40_convertConstStringToUTF8PointerArgument* $s7SwiftUI18LocalizedStringKeyV13stringLiteralACSS_tcfC
            """
        ),
        (
            .convert(0, .object),
            """
            $sSS10FoundationE36_unconditionallyBridgeFromObjectiveC* $sSD10FoundationE19_bridgeToObjectiveC*
            $sSa10FoundationE19_bridgeToObjectiveC* $sSi10FoundationE19_bridgeToObjectiveC* $sSD17dictionaryLiteral*
            $s10Foundation4DataV36_unconditionallyBridgeFromObjectiveC* $sSS7cStringSSSPys4Int8VG_tcfC
            """
        ),
        (
            .convert(0, .integer(bits: 1)),
            "$sSb10FoundationE19_bridgeToObjectiveC* $s10ObjectiveC22_convertBoolToObjCBool* $sSo8NSNumberC10FoundationE14booleanLiteral*"
        ),
        (
            .convert(0, .indirect),
            "$s10Foundation4DataVyACxcSTRzs5UInt8V7ElementRtzlufC $ss27_bridgeAnythingToObjectiveCyyXlxlF"
        ),
        (.convert(0, .swiftPair, into: 8), "$s10Foundation3URLV6stringACSgSSh_tcfC"),
        (.convert(0, .indirect, into: 8), "$s10Foundation10URLRequestV3url*"),
        (
            .convert(20, .indirect),
            "$sSy10FoundationE4data5using* $sSy10FoundationE7cString5using* $s10Foundation3URLV19_bridgeToObjectiveC* $s10Foundation10URLRequestV19_bridgeToObjectiveC*"
        ),
        (.convert(1, .bytes(lengthRegister: 2)), "CFDataCreate"),
        (.convert(2, .indirect), "CFNumberCreate"),
        (.convert(1, .cString, into: 0), "strcpy strncpy strlcpy __strcpy_chk __strncpy_chk __strlcpy_chk"),
        (
            .append(0, .swiftPair),
            "$sSS6appendyySSF $ss26DefaultStringInterpolationV13appendLiteralyySSF $sSS5writeyySSF"
        ),
        (.append(0, .indirect), "$ss26DefaultStringInterpolationV06appendC0*"),
        (.append(0, .indirect, to: 1), "$ss15_print_unlocked*"),
        (.append(1, .swiftPair, to: 0), "$sSS2peoiyySSz_SStFZ"),
        (.emptyString, "$ss26DefaultStringInterpolationV15literalCapacity*"),
        (.concatenate(0, 2, .swiftPair), "$sSS1poiyS2S_SStFZ"),
        (.format(0, .swiftPair), "$sSS10FoundationE6format*"),
        (.format(0, .object), "NSLog"),
        (.copyMemory, "memcpy memmove __memcpy_chk __memmove_chk"),
        (.fillMemory(value: 1, length: 2), "memset __memset_chk"),
        (.fillMemory(value: nil, length: 1), "bzero __bzero"),
        (.collection(keys: 1, values: 2, count: 3), "CFDictionaryCreate"),
        (.insert(key: 1, value: 2), "CFDictionaryAddValue CFDictionarySetValue"),
        (.optionSet, "$ss10SetAlgebraPs7ElementQz012ArrayLiteralC0RtzrlE05arrayE0*"),
    ])

    static let ofSelectors = table([
        (.identity(0), "retain autorelease copy self class"),
        (.inert, "release"),
        (.instantiate, "alloc new"),
        (
            .convert(0, .object),
            "UTF8String cStringUsingEncoding: dataUsingEncoding: dataUsingEncoding:allowLossyConversion: bytes"
        ),
        (
            .convert(2, .object),
            """
            URLWithString: requestWithURL: requestWithURL:cachePolicy:timeoutInterval: initWithBase64EncodedString:options:
            numberWithInteger: numberWithUnsignedInteger: numberWithLong: numberWithUnsignedLong: numberWithLongLong:
            initWithInteger: dictionaryWithDictionary:
            """
        ),
        (.convert(2, .integer(bits: 32)), "numberWithInt: numberWithUnsignedInt:"),
        (.convert(2, .integer(bits: 1)), "numberWithBool: initWithBool:"),
        (.convert(2, .cString), "stringWithUTF8String:"),
        (
            .convert(2, .bytes(lengthRegister: 3)),
            "dataWithBytes:length: initWithBytes:length: dataWithBytesNoCopy:length:"
        ),
        (.convert(0, .object, into: 2), "getCString:maxLength:encoding: getBytes:length:"),
        (.concatenate(0, 2, .object), "stringByAppendingString:"),
        (.format(2, .object), "stringWithFormat: initWithFormat:"),
        (.collection(keys: 3, values: 2, count: 4), "dictionaryWithObjects:forKeys:count:"),
        (.collection(keys: nil, values: 2, count: 3), "arrayWithObjects:count:"),
        (.variadicDictionary, "dictionaryWithObjectsAndKeys: initWithObjectsAndKeys:"),
        (.pair(key: 3, value: 2), "dictionaryWithObject:forKey:"),
        (.insert(key: 3, value: 2), "setObject:forKey: setObject:forKeyedSubscript: setValue:forKey:"),
    ])
}
