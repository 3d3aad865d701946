#pragma once

#include "Foundation.h"

AUDITED_BEGIN

// MARK: CoreLocation
typedef struct CLLocationCoordinate2D { double latitude, longitude; } CLLocationCoordinate2D;

@interface CLLocation : NSObject
@property(readonly) CLLocationCoordinate2D coordinate;
@end

@class CLLocationManager;

@protocol CLLocationManagerDelegate <NSObject>
@optional
- (void)locationManager:(CLLocationManager *)manager didUpdateLocations:(NSArray<CLLocation *> *)locations
    SWIFT_NAME(locationManager(_:didUpdateLocations:));
@end

@interface CLLocationManager : NSObject
@property(nullable, weak) id<CLLocationManagerDelegate> delegate;
@property(nullable, readonly, copy) CLLocation *location;
- (void)requestWhenInUseAuthorization;
- (void)requestAlwaysAuthorization;
- (void)startUpdatingLocation;
@end

AUDITED_END
