/// A function of the Swift or Objective-C runtime, or of the C library, whose effect the lifter carries out itself.
enum Intrinsic: Equatable, Sendable {
    /// Changes no register.
    case stackProbe
    /// Changes no memory, and returns nothing of interest.
    case inert
    case neverReturns
    /// Returns this register.
    case identity(UInt8)
    /// Moves a block to the heap, with what it has captured so far.
    case copyBlock
    case messageSend
    case messageSendToSuper
    /// Stores its second argument at its first.
    case storeReference
    case loadReference
    case copyReference
    case setProperty(value: UInt8, offset: UInt8)
    case getProperty
    /// Its first argument is the class, or the description of a box.
    case allocateObject
    case instantiate
    case allocateBuffer
    /// Returns an object, and the address of its payload at this offset.
    case allocateWithPayload(Int64)
    case allocateArray
    case projectBox
    case once
    case copyMemory
    case copyElements
    case fillMemory(value: UInt8, length: UInt8)
    case typeAccessor
    case allocateOnTask
    case deallocateOnTask
    case switchExecutor
    case waitForTask
    case startContinuation
    case awaitContinuation
    /// Not a function: the class of a block on the stack.
    case stackBlock

    private static func table(_ groups: [(Intrinsic, String)]) -> NameTable<Intrinsic> {
        NameTable(
            groups.flatMap { kind, names in names.split(whereSeparator: \.isWhitespace).map { (String($0), kind) } })
    }

    static let ofSelectors = table([
        (.identity(0), "retain autorelease self"), (.inert, "release"), (.instantiate, "alloc new allocWithZone:"),
    ])

    static let ofSymbols = table(
        (0...28).map { (.identity($0), "objc_retain_x\($0)") } + [
            (.stackProbe, "__chkstk_darwin"),
            (.messageSend, "objc_msgSend"),
            (.messageSendToSuper, "objc_msgSendSuper objc_msgSendSuper2"),
            (
                .inert,
                """
                objc_release objc_release_x* objc_destroyWeak objc_sync_* objc_autoreleasePool* objc_opt_isKindOfClass
                objc_opt_respondsToSelector objc_enumerationMutation _Block_release _Block_object_dispose CFRelease
                swift_release* swift_bridgeObjectRelease* swift_unknownObjectRelease* swift_errorRelease
                swift_nonatomic_release* swift_unownedRelease swift_setDeallocating swift_arrayDestroy
                swift_beginAccess swift_endAccess swift_isUniquelyReferenced* swift_isEscapingClosureAtFileLocation
                swift_dealloc* swift_slowDealloc swift_weakDestroy swift_unknownObjectWeakDestroy swift_willThrow*
                swift_getWitnessTable swift_getOpaqueTypeConformance* swift_getTypeByMangledNameInContext*
                swift_getAssociated* swift_getTupleType* swift_getSingletonMetadata swift_getGenericMetadata
                swift_checkMetadataState swift_getForeignTypeMetadata swift_getEnumCaseMultiPayload
                swift_storeEnumTag* swift_getEnumTagSinglePayloadGeneric swift_task_isCurrentExecutor
                swift_task_reportUnexpectedExecutor swift_defaultActor_* swift_initStructMetadata
                swift_updateClassMetadata* swift_stdlib_isStackAllocationSafe malloc_size free _ZdlPv* strlen
                $ss11_StringGutsV4growyySiF $sScA15unownedExecutorScevgTj $sScM6sharedScMvgZ
                $sSS15reserveCapacityyySiF $ss6HasherV* $sSS4hash4intoys6HasherVz_tF
                """
            ),
            (
                .neverReturns,
                """
                __stack_chk_fail _Unwind_Resume abort exit __assert_rtn __cxa_throw objc_exception_throw
                swift_unexpectedError swift_deletedMethodError $ss17_assertionFailure* $ss18_fatalErrorMessage*
                """
            ),
            (
                .identity(0),
                """
                objc_retain objc_retainAutoreleasedReturnValue objc_claimAutoreleasedReturnValue objc_autorelease
                objc_unsafeClaimAutoreleasedReturnValue objc_autoreleaseReturnValue objc_retainAutorelease
                objc_retainAutoreleaseReturnValue objc_opt_self objc_opt_class CFRetain
                CFBridgingRelease CFAutorelease swift_retain* swift_nonatomic_retain* swift_bridgeObjectRetain*
                swift_unknownObjectRetain* swift_errorRetain swift_unownedRetain* swift_getObjCClassFromMetadata
                swift_getObjCClassMetadata swift_getInitializedObjCClass swift_dynamicCastClass*
                swift_dynamicCastObjC* swift_dynamicCastUnknownClass* swift_getKeyPath
                $ss27_finalizeUninitializedArrayySayxGABnlF
                """
            ),
            (.identity(1), "swift_initStaticObject"),
            (.copyBlock, "_Block_copy objc_retainBlock"),
            (
                .storeReference,
                """
                objc_storeStrong objc_storeWeak objc_initWeak swift_weakInit swift_weakAssign _Block_object_assign
                swift_unknownObjectWeakInit swift_unknownObjectWeakAssign swift_unknownObjectUnownedInit
                swift_unknownObjectUnownedAssign
                """
            ),
            (
                .loadReference,
                """
                objc_loadWeak objc_loadWeakRetained swift_weakLoadStrong swift_unknownObjectWeakLoadStrong
                swift_unknownObjectUnownedLoadStrong swift_getObjectType
                """
            ),
            (
                .copyReference,
                "objc_copyWeak objc_moveWeak swift_weakCopy* swift_weakTake* swift_unknownObjectWeakCopy*"
            ),
            (.setProperty(value: 2, offset: 3), "objc_setProperty_*"),
            (.setProperty(value: 3, offset: 2), "objc_setProperty"),
            (.getProperty, "objc_getProperty"),
            (.allocateObject, "swift_allocObject swift_initStackObject"),
            (.instantiate, "objc_alloc objc_alloc_init objc_allocWithZone objc_opt_new"),
            (.allocateBuffer, "swift_slowAlloc swift_coroFrameAlloc malloc malloc_type_malloc calloc _Znwm _Znam"),
            (.allocateWithPayload(16), "swift_allocBox swift_allocError"),
            (.allocateArray, "$ss27_allocateUninitializedArrayySayxG_BptBwlF"),
            (.projectBox, "swift_projectBox"),
            (.once, "swift_once"),
            (.copyMemory, "memcpy memmove __memcpy_chk __memmove_chk"),
            (.copyElements, "swift_arrayInitWith* swift_arrayAssignWith*"),
            (.fillMemory(value: 1, length: 2), "memset __memset_chk"),
            (.fillMemory(value: Register.zero, length: 1), "bzero __bzero"),
            (.allocateOnTask, "swift_task_alloc"),
            (.deallocateOnTask, "swift_task_dealloc"),
            (.switchExecutor, "swift_task_switch"),
            (
                .waitForTask,
                """
                swift_asyncLet_get* swift_asyncLet_finish swift_task_future_wait_throwing
                swift_taskGroup_wait_next_throwing
                """
            ),
            (.startContinuation, "swift_continuation_init"),
            (.awaitContinuation, "swift_continuation_await"),
            (.stackBlock, "_NSConcreteStackBlock"),
        ])
}
